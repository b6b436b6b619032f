//! What the numbers of an MDP must satisfy, however it is given.

/// Sums of rewards up to this size cannot overflow.
const LARGEST_REWARD: f64 = 1e100;

/// Gives the cause if `reward` is too large to compute with.
pub(crate) fn check_reward(reward: f64) -> Result<f64, String> {
    let fits = reward.abs() <= LARGEST_REWARD;
    fits.then_some(reward).ok_or_else(|| format!("must be within ±{LARGEST_REWARD:e}, not {reward:e}"))
}

/// Gives the cause if probabilities with this `sum` are further from 1 than thirds written to six decimals.
pub(super) fn check_sum(sum: f64) -> Result<(), String> {
    ((sum - 1.0).abs() <= 2.001e-6)
        .then_some(())
        .ok_or_else(|| format!("the probabilities sum to {}, not 1", sum as f32))
}
