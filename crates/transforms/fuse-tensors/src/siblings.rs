//! Merging kernels of one shape that read the same data, or of which one reads the other's result.

use gyre_elemental::{
    Binding, Expr, Machine, Output, Step, all_parts, are_same_set, loads, rewrite, substitute,
};
use hashbrown::HashSet;

use crate::kernel::{Kernel, Root};
use crate::producers::{Position, Producers};

/// How many kernels back a sibling is looked for.
const WINDOW: usize = 8;

/// A merged kernel stays this small, since each thread computes several elements.
const MOST_PARTS: usize = 256;

pub(crate) fn merge<'g>(
    producers: &Producers<'g>,
    kernels: Vec<Kernel<'g>>,
    machine: &Machine,
) -> Vec<Kernel<'g>> {
    // For each producer, the first use of it by anything but the kernel at hand.
    let mut first_uses =
        Vec::from_iter(producers.all.iter().map(|it| it.first_other_use.map(|it| it.0)));
    let mut merged = Vec::<Kernel>::new();
    for mut kernel in kernels {
        let position = producers.all[kernel.last_member()].position;
        for earlier in (merged.len().saturating_sub(WINDOW)..merged.len()).rev() {
            let is_needed_sooner =
                |&member: &usize| first_uses[member].is_some_and(|it| it < position);
            let pair = Pair { producers, earlier: &merged[earlier], later: &kernel };
            if !pair.earlier.members.iter().any(is_needed_sooner)
                && let Some(outputs) = pair.outputs(machine)
            {
                let earlier = merged.remove(earlier);
                kernel.elemental.variables = earlier.elemental.variables;
                kernel.elemental.outputs = outputs;
                kernel.members.splice(..0, earlier.members);
                kernel.notes.absorb(&earlier.notes);
                break;
            }
        }
        for source in
            loads(&kernel.elemental.values()).into_iter().filter_map(|it| producers.source_of(it))
        {
            note_use(&mut first_uses[source], position);
        }
        merged.push(kernel);
    }
    merged
}

fn note_use(first: &mut Option<Position>, position: Position) {
    *first = Some(first.map_or(position, |known| known.min(position)));
}

struct Pair<'a, 'g> {
    producers: &'a Producers<'g>,
    earlier: &'a Kernel<'g>,
    later: &'a Kernel<'g>,
}

impl<'g> Pair<'_, 'g> {
    /// The outputs of both, over the earlier one's variables, if one kernel is better than two.
    fn outputs(&self, machine: &Machine) -> Option<Vec<Output<'g>>> {
        let renaming = self.renaming()?;
        let mut outputs = self.earlier.elemental.outputs.clone();
        let own = self.earlier.elemental.values();
        let mut added = substitute(&self.later.elemental.values(), &renaming);
        let variables = &self.earlier.elemental.variables;
        let roots = (Root::of(&own, variables), Root::of(&added, variables));

        let mut reads_earlier = false;
        let mut reads_elsewhere = false;
        added = rewrite(&added, |part| {
            let source = self.producers.source_of(part);
            let Some(member) = self.earlier.members.iter().position(|&it| Some(it) == source)
            else {
                return Step::Descend;
            };
            reads_earlier = true;
            reads_elsewhere |= !part.operands().eq(outputs[member].indices.iter().copied());
            Step::Replace(outputs[member].value)
        });
        let pays = match roots {
            _ if reads_elsewhere => false,
            (Root::Elementwise, Root::Elementwise) => {
                reads_earlier || share_a_load(&own, &added, variables)
            }
            (_, Root::Elementwise) => reads_earlier && !is_conditional(&added),
            (Root::Rows(first), Root::Rows(second)) => {
                !reads_earlier && are_same_set(&first, &second) && loop_alike(&own, &added)
            }
            _ => false,
        };
        for (output, value) in self.later.elemental.outputs.iter().zip(added) {
            outputs.push(Output {
                array: output.array,
                indices: substitute(&output.indices, &renaming),
                value,
            });
        }
        let values = Vec::from_iter(outputs.iter().map(|output| output.value));
        let sources = HashSet::<_>::from_iter(loads(&values).into_iter().map(|load| load.source()));
        let fits = sources.len() + outputs.len() <= machine.buffers as usize
            && all_parts(&values).len() <= MOST_PARTS;
        (pays && fits).then_some(outputs)
    }

    /// From the later one's variables to the earlier one's, if they could be one kernel at all.
    fn renaming(&self) -> Option<Vec<Binding<'g>>> {
        let block = self.producers.all[self.later.last_member()].block;
        let is_movable = |kernel: &Kernel| {
            let mut members = kernel.members.iter().map(|&member| &self.producers.all[member]);
            kernel.members.len() == kernel.elemental.outputs.len()
                && members.all(|member| member.is_movable && member.block == block)
        };
        let renaming = pair_up(&self.later.elemental.variables, &self.earlier.elemental.variables);
        renaming.filter(|_| is_movable(self.earlier) && is_movable(self.later))
    }
}

fn pair_up<'g>(old: &[Expr<'g>], new: &[Expr<'g>]) -> Option<Vec<Binding<'g>>> {
    let have_one_shape = old.iter().map(|it| it.extent()).eq(new.iter().map(|it| it.extent()));
    have_one_shape.then(|| old.iter().copied().zip(new.iter().copied()).collect())
}

/// Whether both read the same element, which changes with all of some variables.
fn share_a_load<'g>(first: &[Expr<'g>], second: &[Expr<'g>], variables: &[Expr<'g>]) -> bool {
    let large =
        loads(first).into_iter().filter(|load| variables.iter().all(|&it| load.depends_on(it)));
    let large = HashSet::<_>::from_iter(large);
    loads(second).into_iter().any(|load| large.contains(&load))
}

/// Whether both have a reduction that reads the same elements in the same order.
fn loop_alike<'g>(first: &[Expr<'g>], second: &[Expr<'g>]) -> bool {
    let outermost = |values| all_parts(values).into_iter().rfind(|it| it.is_loop())?.as_reduction();
    let Some((first, second)) = outermost(first).zip(outermost(second)) else { return false };
    pair_up(&second.variables, &first.variables).is_some_and(|renaming| {
        let variables = Vec::from_iter(first.term.variables());
        share_a_load(&[first.term], &[second.term.substitute(&renaming)], &variables)
    })
}

/// Whether a loop is within a branch, where no schedule would find it.
fn is_conditional(values: &[Expr]) -> bool {
    let choices =
        all_parts(values).into_iter().filter(|it| *it.kind() == gyre_elemental::Kind::Choose);
    all_parts(&Vec::from_iter(choices)).iter().any(|part| part.is_loop())
}
