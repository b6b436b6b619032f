//! The table as the threads of a sweep see it.

use num_traits::{AsPrimitive, Float};

use crate::store::Element;

/// A precision in which values are stored or summed.
pub(in crate::fleet::exact) trait Real:
    Float + Element + AsPrimitive<f64> + AsPrimitive<Self> + Send + Sync
{
    fn of(value: f64) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value as Self
    }
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }
}

/// The table, shared by the threads of one wave.
#[derive(Clone, Copy)]
pub(in crate::fleet::exact) struct Shared<'a, T> {
    start: *mut T,
    length: usize,
    borrow: std::marker::PhantomData<&'a mut [T]>,
}

// SAFETY: access goes through `read` and `write`, whose callers keep threads apart.
unsafe impl<T: Send + Sync> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(values: &'a mut [T]) -> Self {
        Self { start: values.as_mut_ptr(), length: values.len(), borrow: std::marker::PhantomData }
    }

    /// # Safety
    /// Nobody may write the range while the slice is in use.
    #[inline(always)]
    pub(super) unsafe fn read(&self, start: usize, length: usize) -> &'a [T] {
        assert!(start + length <= self.length);
        // SAFETY: the range is within the table, and the caller vouches for the rest.
        unsafe { std::slice::from_raw_parts(self.start.add(start), length) }
    }

    /// # Safety
    /// Nobody else may use the range while the slice is in use.
    #[inline(always)]
    pub(super) unsafe fn write(&self, start: usize, length: usize) -> &'a mut [T] {
        assert!(start + length <= self.length);
        // SAFETY: the range is within the table, and the caller vouches for the rest.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(start), length) }
    }
}
