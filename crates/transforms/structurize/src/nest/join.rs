//! The values that the arms of a new op hand on, and the results that carry them.

use gyre_ir_core::{Builder, Diagnostic, Op, Result, Type, Value};
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Nester;
use crate::Arm;
use crate::flow::Flow;

/// Each arm yields a value for each result, even if that is undefined there.
const MOST_YIELDED: usize = 1 << 22;

/// The value that a variable has at the end of each arm that defines it, with that arm's position.
pub(super) type Column = SmallVec<[(usize, Value); 2]>;

/// Gives columns their results. Those that no arm has in common may share one, which keeps a
/// switch linear if each arm hands on something else.
#[derive(Default)]
struct Results {
    types: Vec<Type>,
    /// The positions of the results of each type.
    positions: HashMap<Type, Vec<usize>>,
    /// Which results of a type an arm has filled, by their ranks in `positions`.
    filled: HashSet<(usize, Type, usize)>,
    first_unfilled: HashMap<(usize, Type), usize>,
}

impl Results {
    fn add(&mut self, ty: Type) -> usize {
        self.types.push(ty);
        self.types.len() - 1
    }

    /// The first result that all arms of a column have left unfilled.
    fn share(&mut self, column: &Column, ty: Type) -> usize {
        let arms = || column.iter().map(|&(arm, _)| arm);
        let first_unfilled = |arm| self.first_unfilled.get(&(arm, ty)).copied().unwrap_or(0);
        let mut rank = arms().map(first_unfilled).max().unwrap_or(0);
        while arms().any(|arm| self.filled.contains(&(arm, ty, rank))) {
            rank += 1;
        }
        for arm in arms() {
            self.filled.insert((arm, ty, rank));
            let first = self.first_unfilled.entry((arm, ty)).or_default();
            while self.filled.contains(&(arm, ty, *first)) {
                *first += 1;
            }
        }
        if let Some(&position) = self.positions.entry(ty).or_default().get(rank) {
            return position;
        }
        let position = self.add(ty);
        self.positions.entry(ty).or_default().push(position);
        position
    }
}

impl Nester<'_> {
    /// The value of each column after the op. Only those that differ between arms, or are defined
    /// in one, become results.
    pub(super) fn join(
        &mut self,
        flow: &Flow,
        arms: &[Flow],
        columns: &[Column],
        create: impl FnOnce(&mut Builder, Vec<Arm>) -> Op,
    ) -> Result<Vec<Value>> {
        let mut results = Results::default();
        let mut positions = HashMap::new();
        for column in columns {
            let (_, first) = column[0];
            let is_outer = |&(arm, value): &(usize, Value)| {
                value == first && value.block(self.ir) != Some(arms[arm].block)
            };
            if !column.iter().all(is_outer) {
                let ty = first.ty(self.ir);
                // Between two arms, sharing saves little, and hides which values are undefined.
                let place =
                    || if arms.len() > 2 { results.share(column, ty) } else { results.add(ty) };
                positions.entry(column).or_insert_with(place);
            }
        }
        if results.types.len() * arms.len() > MOST_YIELDED {
            let message =
                format_args!("as a structured switch, this yields over {MOST_YIELDED} values");
            return Err(Diagnostic::new(self.ir, flow.loc, message));
        }

        let mut yielded = vec![vec![None; arms.len()]; results.types.len()];
        for (&column, &position) in &positions {
            column.iter().for_each(|&(arm, value)| yielded[position][arm] = Some(value));
        }
        let mut ends =
            Vec::from_iter(arms.iter().map(|arm| Arm { block: arm.block, values: vec![] }));
        for (values, &ty) in yielded.into_iter().zip(&results.types) {
            for (end, value) in ends.iter_mut().zip(values) {
                end.values.push(value.unwrap_or_else(|| self.constants.undefined(self.ir, ty)));
            }
        }
        if positions.is_empty() && arms.iter().all(|arm| arm.block.first(self.ir).is_none()) {
            return Ok(columns.iter().map(|column| column[0].1).collect());
        }
        let results = create(&mut flow.builder(self.ir), ends).results(self.ir);
        let result = |column| results.get(*positions.get(column)?);
        Ok(columns.iter().map(|column| result(column).unwrap_or(column[0].1)).collect())
    }
}
