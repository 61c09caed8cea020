//! The tree of seeds that a program grows from. Every tree gives a valid program, so shrinking
//! needs to know nothing about ops.

use crate::Rng;

/// A few ops, or control flow around `parts` if there are any. The seed decides which.
#[derive(Clone)]
pub struct Step {
    pub seed: u64,
    pub parts: Vec<Vec<Step>>,
}

/// About `size` steps, nested at most `depth` deep.
pub fn random(rng: &mut Rng, mut size: usize, depth: usize) -> Vec<Step> {
    let mut steps = Vec::new();
    while size > 0 {
        let count = if depth > 0 && rng.one_in(3) { rng.pick(&[1, 1, 1, 2, 2, 3, 5]) } else { 0 };
        let inside = if count > 0 { rng.below(size) } else { 0 };
        let part = |_| {
            let share = (inside + rng.below(count)) / count;
            random(rng, share, depth - 1)
        };
        let parts = (0..count).map(part).collect();
        steps.push(Step { seed: rng.bits(), parts });
        size -= 1 + inside;
    }
    steps
}

/// Drops steps and unwraps control flow for as long as the plan still fails.
pub fn shrink(mut steps: Vec<Step>, mut fails: impl FnMut(&[Step]) -> bool) -> Vec<Step> {
    // Resuming where the last cut was made tries the hopeless ones again only once per round.
    let mut resume = 0;
    loop {
        let mut candidates = smaller(&steps);
        let count = candidates.len();
        match (0..count).map(|n| (resume + n) % count).find(|&n| fails(&candidates[n])) {
            Some(found) => (steps, resume) = (candidates.swap_remove(found), found),
            None => return steps,
        }
    }
}

/// The plans that are one cut away.
fn smaller(steps: &[Step]) -> Vec<Vec<Step>> {
    let mut plans = Vec::new();
    for (at, step) in steps.iter().enumerate().rev() {
        let mut replace = |new: &[Step]| plans.push([&steps[..at], new, &steps[at + 1..]].concat());
        replace(&[]);
        step.parts.iter().for_each(|part| replace(part));
        for (index, part) in step.parts.iter().enumerate() {
            for part in smaller(part) {
                let mut step = step.clone();
                step.parts[index] = part;
                replace(&[step]);
            }
        }
    }
    plans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeds(steps: &[Step]) -> Vec<u64> {
        let of_step = |step: &Step| [vec![step.seed], seeds(&step.parts.concat())].concat();
        steps.iter().flat_map(of_step).collect()
    }

    #[test]
    fn only_the_step_at_fault_remains() {
        let plan = random(&mut Rng::new(1), 30, 3);
        for culprit in seeds(&plan) {
            let shrunk = shrink(plan.clone(), |plan| seeds(plan).contains(&culprit));
            assert_eq!(seeds(&shrunk), [culprit]);
        }
    }
}
