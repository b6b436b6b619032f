//! Dense indices, each of a type of its own.

use std::ops::{Index, IndexMut};

macro_rules! id {
    ($(#[$doc:meta] $name:ident),* $(,)?) => {$(
        #[$doc]
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name(u32);

        impl $name {
            /// The one at this index, counted from 0.
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// Its index, counted from 0.
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        id!(@index $name, [T]);
        id!(@index $name, Vec<T>);
    )*};
    (@index $name:ident, $list:ty) => {
        impl<T> Index<$name> for $list {
            type Output = T;
            #[inline]
            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> IndexMut<$name> for $list {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }
    };
}

impl JobId {
    /// The other direction of its section.
    pub const fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }
}

id! {
    /// A node, in file order.
    NodeId,
    /// A split job. Section `n` of the file gives job `2n` forwards and job `2n + 1` backwards.
    JobId,
    /// A route, in file order.
    RouteId,
    /// A stage: a path that a customer still has to walk.
    StageId,
    /// A UAV.
    UavId,
}
