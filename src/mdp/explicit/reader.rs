//! Reads the `states` of a file straight into sparse rows, so that memory follows the transitions.

use std::fmt;

use serde::de::{DeserializeSeed, Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::checks::{check_reward, check_sum};
use super::names::Names;
use super::transitions::Transitions;

/// The states as read. Targets are numbered by `state_names`, since a state may be named before it is listed.
#[derive(Debug, Default)]
pub(super) struct Listing {
    pub transitions: Transitions,
    pub state_names: Names,
    /// The number of each listed state's name.
    pub listed: Vec<u32>,
    pub labels: Names,
    pub action_labels: Vec<u32>,
}

/// The objects that nest within `states`, outermost first.
#[derive(Clone, Copy)]
enum Level {
    States,
    Actions,
    Action,
    Outcomes,
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum ActionKey {
    Reward,
    Next,
}

impl Listing {
    fn read_states<'de, A: MapAccess<'de>>(&mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some(name) = entries.next_key_seed(&mut self.state_names)? {
            self.listed.push(name as u32);
            entries.next_value_seed(Object(self, Level::Actions))?;
            self.transitions.end_state();
        }
        Ok(())
    }

    fn read_actions<'de, A: MapAccess<'de>>(&mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some(label) = entries.next_key_seed(&mut self.labels)? {
            if self.labels.is_repeated(label, self.transitions.states()) {
                return Err(A::Error::custom(format_args!("repeated action `{}`", self.labels.names[label])));
            }
            self.action_labels.push(label as u32);
            entries.next_value_seed(Object(self, Level::Action))?;
        }
        Ok(())
    }

    fn read_action<'de, A: MapAccess<'de>>(&mut self, mut entries: A) -> Result<(), A::Error> {
        let (mut reward, mut next) = (None, None);
        while let Some(key) = entries.next_key()? {
            match key {
                ActionKey::Reward if reward.is_some() => return Err(A::Error::duplicate_field("reward")),
                ActionKey::Next if next.is_some() => return Err(A::Error::duplicate_field("next")),
                ActionKey::Reward => reward = Some(entries.next_value()?),
                ActionKey::Next => next = Some(entries.next_value_seed(Object(self, Level::Outcomes))?),
            }
        }
        next.ok_or_else(|| A::Error::missing_field("next"))?;
        let reward = check_reward(reward.unwrap_or(0.0));
        self.transitions.end_action(reward.map_err(|why| A::Error::custom(format_args!("reward {why}")))?);
        Ok(())
    }

    fn read_outcomes<'de, A: MapAccess<'de>>(&mut self, mut entries: A) -> Result<(), A::Error> {
        let mut sum = 0.0;
        while let Some(target) = entries.next_key_seed(&mut self.state_names)? {
            let probability: f64 = entries.next_value()?;
            let is_repeated = self.state_names.is_repeated(target, self.transitions.action_count());
            if is_repeated || probability < 0.0 {
                let name = &self.state_names.names[target];
                return Err(A::Error::custom(if is_repeated {
                    format!("repeated state `{name}`")
                } else {
                    format!("the probability of `{name}` is negative: {probability}")
                }));
            }
            sum += probability;
            self.transitions.add_outcome(target, probability);
        }
        check_sum(sum).map_err(A::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Listing {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut listing = Self::default();
        Object(&mut listing, Level::States).deserialize(input)?;
        Ok(listing)
    }
}

/// Reads one object into the listing.
struct Object<'a>(&'a mut Listing, Level);

impl<'de> DeserializeSeed<'de> for Object<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Object<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.1 {
            Level::States => "an object with each state by its name",
            Level::Actions => "an object with each action by its name",
            Level::Action => "an object with `reward` and `next`",
            Level::Outcomes => "an object with each next state's probability",
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        match self.1 {
            Level::States => self.0.read_states(entries),
            Level::Actions => self.0.read_actions(entries),
            Level::Action => self.0.read_action(entries),
            Level::Outcomes => self.0.read_outcomes(entries),
        }
    }
}
