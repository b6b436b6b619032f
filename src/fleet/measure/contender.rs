//! A policy as it enters a comparison.

use std::marker::PhantomData;

use super::replication::{Setting, replicate_once};
use super::tally::Tally;
use crate::Result;
use crate::engine::Stream;
use crate::fleet::simulation::asking::Policy;

/// A named way of making a policy, once for each replication.
pub struct Contender<'a> {
    name: String,
    notes: Vec<String>,
    maker: Box<dyn Maker + 'a>,
    scope: Option<&'a dyn Scope>,
}

/// What the replications of a policy from another language run within, such as its interpreter's lock.
pub trait Scope: Sync {
    /// Calls `replication` once.
    fn enter(&self, replication: &mut dyn FnMut());
}

trait Maker: Send + Sync {
    /// A whole replication, compiled for its policy.
    fn run(&self, setting: &Setting) -> Result<Tally>;
    fn make(&self, random: Stream) -> Box<dyn Policy + '_>;
}

struct Making<F, P>(F, PhantomData<fn() -> P>);

impl<F: Fn(Stream) -> P + Send + Sync, P: Policy> Maker for Making<F, P> {
    fn run(&self, setting: &Setting) -> Result<Tally> {
        replicate_once(setting, self.0(setting.seed.named("policy").stream()))
    }

    fn make(&self, random: Stream) -> Box<dyn Policy + '_> {
        Box::new(self.0(random))
    }
}

impl<'a> Contender<'a> {
    /// `make` gets a random stream that is the policy's own.
    pub fn new<P: Policy + 'a>(
        name: impl Into<String>,
        make: impl Fn(Stream) -> P + Send + Sync + 'a,
    ) -> Self {
        Self { name: name.into(), notes: Vec::new(), maker: Box::new(Making(make, PhantomData)), scope: None }
    }

    /// Adds sentences that every report of this policy will carry.
    #[must_use]
    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Runs each replication within `scope`, one after another and in order.
    #[must_use]
    pub fn within(self, scope: &'a dyn Scope) -> Self {
        Self { scope: Some(scope), ..self }
    }

    pub(super) fn runs_in_order(&self) -> bool {
        self.scope.is_some()
    }

    /// The name in reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The sentences that every report of this policy carries.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A new policy, to step a simulation with.
    pub fn policy(&self, random: Stream) -> Box<dyn Policy + '_> {
        self.maker.make(random)
    }

    pub(super) fn run(&self, setting: &Setting) -> Result<Tally> {
        let Some(scope) = self.scope else { return self.maker.run(setting) };
        let mut tally = None;
        scope.enter(&mut || tally = Some(self.maker.run(setting)));
        tally.expect("a scope runs its replication")
    }
}
