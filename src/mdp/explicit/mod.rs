//! MDPs whose every transition is listed.

mod arrays;
mod checks;
mod file;
mod listed;
mod names;
mod reader;
mod transitions;

pub use arrays::Pairs;
pub(crate) use checks::check_reward;
pub(crate) use file::MdpFile;
pub use listed::ExplicitMdp;
pub(crate) use transitions::Transitions;
