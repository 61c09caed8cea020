//! Makes one kernel for all the ops of `linalg` that do the same work.
//!
//! The layers of a model repeat a few ops on other buffers. Only the first op of each kind is
//! lowered, and its launches are outlined at once. Each later one gets a copy of the host code
//! that launches those kernels. So a model of 100 layers has no more kernels than one of two.

mod fingerprint;
mod rows;
mod template;

use gyre_elemental::Notes;
use gyre_gpu::{Func, Launch};
use gyre_ir_core::interfaces::{Iterations, LoopLike, RegionBranch};
use gyre_ir_core::{Attr, Function, Ir, Op, Result, Value, builtin};
use gyre_linalg::Structured;
use gyre_outline_kernels::{Outliner, replace_launches};
use hashbrown::HashMap;

use self::fingerprint::Fingerprint;
use self::rows::Row;
use self::template::Template;

/// Replaces ops on memrefs, and lowers only one of those that are equal.
#[derive(Debug)]
pub struct Sharing {
    members: HashMap<Op, Member>,
    classes: Vec<Class>,
    /// `None` if no two ops are equal. Launches then stay as they are.
    outliner: Option<Outliner>,
}

#[derive(Debug)]
struct Member {
    class: usize,
    inputs: Vec<Value>,
    row: Option<Row>,
}

/// Ops with one fingerprint.
#[derive(Debug, Default)]
struct Class {
    /// That of its first member.
    row: Option<i64>,
    has_several_rows: bool,
    template: Option<Template>,
    kernels: Vec<Func>,
    /// The source ops that the later members hold, for [`Notes::holds`].
    also_holds: Vec<Attr>,
}

impl Sharing {
    /// Finds the equal ones among some ops in `root`. Sharing gives no kernel more than
    /// `most_arguments`.
    pub fn new(ir: &Ir, root: Op, ops: &[Structured], most_arguments: usize) -> Self {
        let mut members = HashMap::new();
        let mut classes = Vec::<Class>::new();
        let mut known = HashMap::new();
        for &op in ops.iter().filter(|op| is_in_host_code(ir, ***op, root)) {
            let Some((Fingerprint { tokens, inputs }, row)) = describe(ir, op, most_arguments)
            else {
                continue;
            };
            let number = row.as_ref().map(|row| row.number);
            let class = *known.entry(tokens).or_insert_with(|| {
                classes.push(Class { row: number, ..Class::default() });
                classes.len() - 1
            });
            classes[class].has_several_rows |= classes[class].row != number;
            members.insert(*op, Member { class, inputs, row });
        }
        let outliner = (classes.len() < members.len()).then(|| Outliner::new(ir, root));
        Self { members, classes, outliner }
    }

    /// Replaces an op by what an equal one has become, or else calls `lower`. That must put new ops
    /// before the op, and erase it.
    ///
    /// # Errors
    /// Those of `lower`.
    pub fn replace(
        &mut self,
        ir: &mut Ir,
        op: Structured,
        lower: impl FnOnce(&mut Ir) -> Result,
    ) -> Result {
        let (Some(outliner), Some(member)) = (&mut self.outliner, self.members.remove(&*op)) else {
            return lower(ir);
        };
        let Member { class, mut inputs, row } = member;
        let class = &mut self.classes[class];
        let row = row.filter(|_| class.has_several_rows);
        let number = row.as_ref().map(|row| row.as_constant(ir, op));
        inputs.extend(number);
        if let Some(template) = &class.template {
            template.copy_before(ir, *op, &inputs);
            class.also_holds.extend(Notes::of(ir, *op).holds);
            ir.erase_op(*op);
            return Ok(());
        }

        let hidden_row = row.zip(number).map(|(row, number)| row.hide(ir, op, number));
        let gap = Gap::around(ir, *op);
        lower(ir)?;
        let new_ops = gap.ops(ir).into_iter().flat_map(|new| new.walk(ir));
        let mut outlined = Vec::new();
        for launch in Vec::from_iter(new_ops.filter_map(|new| new.get::<Launch>(ir))) {
            outlined.push(outliner.outline(ir, launch)?);
        }
        class.kernels = outlined.iter().map(|it| it.kernel()).collect();
        replace_launches(ir, outlined);
        let host_code = gap.ops(ir);
        if let Some(hidden_row) = hidden_row {
            hidden_row.reveal(ir);
        }
        class.template = Template::new(ir, host_code, inputs);
        Ok(())
    }

    /// Notes on each kernel the source ops of all its launches.
    pub fn finish(self, ir: &mut Ir) {
        for class in self.classes.iter().filter(|class| !class.also_holds.is_empty()) {
            for kernel in &class.kernels {
                let mut notes = Notes::of(ir, **kernel);
                notes.holds.extend(&class.also_holds);
                notes.attach(ir, **kernel);
            }
        }
    }
}

/// Whether only the host's sequential code is around an op, and `root` has room for its kernels.
fn is_in_host_code(ir: &Ir, op: Op, root: Op) -> bool {
    let is_sequential = |around: Op| match around.interface::<LoopLike>(ir) {
        Some(interface) => interface.iterations != Iterations::Parallel,
        None => around.interface::<RegionBranch>(ir).is_some(),
    };
    let mut around = op.ancestors(ir).skip(1).skip_while(|&around| is_sequential(around));
    root.is::<builtin::Module>(ir)
        && around.next().is_some_and(|function| function.is::<Function>(ir))
        && around.all(|module| module.is::<builtin::Module>(ir))
}

/// An op's fingerprint, and the row that it leaves open if a kernel has room for that argument.
fn describe(ir: &Ir, op: Structured, most_arguments: usize) -> Option<(Fingerprint, Option<Row>)> {
    let row = Row::of(ir, op);
    let fingerprint = Fingerprint::of(ir, op, row.as_ref())?;
    if row.is_none() || fingerprint.inputs.len() < most_arguments {
        return Some((fingerprint, row));
    }
    Some((Fingerprint::of(ir, op, None)?, None))
}

/// The place of an op in its block, which outlasts the op.
struct Gap {
    previous: Option<Op>,
    next: Op,
}

impl Gap {
    fn around(ir: &Ir, op: Op) -> Self {
        Self { previous: op.prev(ir), next: op.next(ir).expect("a terminator follows") }
    }

    fn ops(&self, ir: &Ir) -> Vec<Op> {
        let backwards = std::iter::successors(self.next.prev(ir), |op| op.prev(ir));
        let mut ops = Vec::from_iter(backwards.take_while(|&op| Some(op) != self.previous));
        ops.reverse();
        ops
    }
}
