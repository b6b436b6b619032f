//! A fleet of UAVs that escort customers, hand them over and refuel.
//!
//! Each module imports only from those declared after it.

mod town;

mod explanation;

mod policy;

mod measure;

mod exact;

mod simulation;

mod scenario;

mod travel;

mod model;

pub use exact::mdp::FleetMdp;
pub use exact::size::{MdpOutline, MdpSize};
pub use exact::solution::Solution;
pub use exact::table::ValueTable;
pub use explanation::choices::{Alternative, Decision, explain_choices};
pub use explanation::losses::{Loss, Losses, find_losses};
pub use explanation::situation::Situation;
pub use measure::causes::{ByCause, Causes};
pub use measure::contender::{Contender, Scope};
pub use measure::evaluation::{Evaluation, VisitSink};
pub use measure::plan::{Plan, RunOptions};
pub use measure::results::{
    Cause, Comparison, Difference, HourResult, JobResult, NodeResult, PolicyResult, RouteResult, Service,
    StationResult, UavTime, Waits,
};
pub(crate) use measure::tally::Tally;
pub use measure::tally::{Customers, Outcome, Visit};
pub use model::airspace::{Airspace, Point};
pub use model::cost::Cost;
pub use model::demand::{Demand, Route, Span, Stage};
pub use model::fuel::Fuel;
pub use model::ids::{JobId, NodeId, RouteId, StageId, UavId};
pub use model::network::{Job, Network, Node, NodeKind};
pub use model::operations::Operations;
pub(crate) use model::{airspace::MOST_ZONE_CORNERS, operations::slowest_pace};
pub use policy::calls::Call;
pub use policy::greedy::Greedy;
pub use policy::guide::Guide;
pub use policy::learned::acting::{Learned, Training};
pub use policy::learned::anticipatory::training::AnticipatorySettings;
pub use policy::learned::check::GreedyCheck;
pub use policy::learned::keys::Reduction;
pub use policy::learned::learner::Learner;
pub use policy::learned::settings::TableSettings;
pub use policy::rolling_horizon::policy::RollingHorizon;
pub use policy::rolling_horizon::settings::RollingHorizonSettings;
pub use policy::table::TablePolicy;
pub use scenario::action::{Action, Departure, Illegal, Need, Position, Transition};
pub use scenario::checked::{Scenario, Spreads};
pub use scenario::file::Limits;
pub(crate) use scenario::file::ScenarioFile;
pub use simulation::approach::Approach;
pub use simulation::asking::{Counter, Policy, Step};
pub use simulation::observer::Observer;
pub use simulation::queues::Customer;
pub use simulation::run::{Simulation, Totals};
pub use simulation::uav::{Activity, Event, Uav};
pub use simulation::view::View;
pub use town::{Town, TownOptions};
pub use travel::Way;
pub use travel::flight::{Flight, Spot};
pub use travel::interface::Travel;
pub use travel::node_set::NodeSet;
