//! The hidden units of one node.

use std::ops::{Add, AddAssign, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use wide::f32x4;

pub(super) const UNITS: usize = 32;

/// A number for each unit. Every operation keeps one order of rounding, whatever the width of the
/// processor's vectors, so results are the same on all.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub [f32; UNITS]);

impl Row {
    pub const ZERO: Self = Self([0.0; UNITS]);

    #[inline(always)]
    pub fn zip(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for unit in 0..UNITS {
            self.0[unit] = combine(self.0[unit], other.0[unit]);
        }
        self
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |ours, theirs| if ours > theirs { ours } else { theirs })
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        // Were the compiler to see through to the additions, it would narrow the vectors of the loop before.
        let parts: &[f32x4] = bytemuck::cast_slice(&std::hint::black_box(&self).0);
        let [a, b, c, d] = parts[1..].iter().fold(parts[0], |sum, &part| sum + part).to_array();
        (a + c) + (b + d)
    }
}

impl Add for Row {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, f32::add)
    }
}

impl AddAssign for Row {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Row {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, f32::sub)
    }
}

impl Mul for Row {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, f32::mul)
    }
}

impl Mul<f32> for Row {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self * Self([factor; UNITS])
    }
}
