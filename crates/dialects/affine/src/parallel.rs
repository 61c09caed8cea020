//! A nest of loops whose iterations have no order.

use gyre_arith::AtomicKind;
use gyre_ir_core::affine::AffineMap;
use gyre_ir_core::attrs::{ArrayOf, AttrCodec, ElementsAttr, Keywords};
use gyre_ir_core::parse::{OpParser, OpState};
use gyre_ir_core::print::{OpPrinter, RegionStyle};
use gyre_ir_core::types::constraints::{ANY, is_float, is_memref};
use gyre_ir_core::types::{Extent, IntegerType, Signedness, TensorType};
use gyre_ir_core::{Attr, Block, Context, Ir, Result, Slot, Type, Value, ensure, ops};

use crate::expressions::{Variables, print_expression};
use crate::{Yield, inputs};

ops! {
    /// Runs its body at each point of a box, in any order. Each result is a reduction of what the
    /// iterations yield.
    ///
    /// A dimension takes a group of the results of each map, and runs from the greatest of `lower`
    /// to below the least of `upper`. The inputs of `lower` come first.
    Parallel = "affine.parallel"(inputs = [Type::INDEX]) -> (outputs: [ANY])
        attrs(
            reductions: ArrayOf<AtomicKind>,
            lower as "lowerBoundsMap": AffineMap,
            lower_groups as "lowerBoundsGroups": Attr,
            upper as "upperBoundsMap": AffineMap,
            upper_groups as "upperBoundsGroups": Attr,
            steps: ArrayOf<i64>,
        )
        regions(body)
        .partial().nested_effects().terminated_by(Yield::KIND)
        .implements(&inputs::STAYS_AT_TOP_LEVEL)
        .syntax(parse, print).verify(verify);
}

/// The lower or the upper bounds of a [`Parallel`].
#[derive(Clone, Debug)]
pub struct Bounds {
    /// The map of each dimension.
    pub maps: Vec<AffineMap>,
    /// What each of them is applied to.
    pub inputs: Vec<Value>,
}

impl Bounds {
    fn new(ir: &Ir, whole: &AffineMap, groups: Attr, inputs: &[Value]) -> Self {
        let mut results = whole.results.iter().cloned();
        let mut maps = Vec::new();
        for size in group_sizes(ir, groups).into_iter().flatten() {
            let results = results.by_ref().take(size).collect();
            maps.push(AffineMap { dims: whole.dims, symbols: whole.symbols, results });
        }
        Self { maps, inputs: inputs.to_vec() }
    }
}

impl Parallel {
    /// The block of the body, whose arguments count.
    ///
    /// # Panics
    /// If the op has no block yet.
    pub fn body_block(self, ir: &Ir) -> Block {
        self.body(ir).entry(ir).expect("a loop has a block")
    }

    /// The lower bounds, and the upper.
    pub fn bounds(self, ir: &Ir) -> [Bounds; 2] {
        let lower = self.lower(ir);
        let (lower_inputs, upper_inputs) = self.inputs(ir).split_at(lower.inputs());
        [
            Bounds::new(ir, &lower, self.lower_groups(ir), lower_inputs),
            Bounds::new(ir, &self.upper(ir), self.upper_groups(ir), upper_inputs),
        ]
    }

    /// Each result of a loop without iterations. That of an assignment is undefined.
    pub fn initial_values(self, ir: &Ir) -> Vec<Option<Attr>> {
        let initial = |(kind, ty): (AtomicKind, Type)| match kind {
            AtomicKind::AddF => Some(Attr::float(ir, ty, 0.0)),
            _ => kind.combining()?.identity(ir, ty),
        };
        self.reductions(ir).into_iter().zip(self.outputs(ir).types(ir)).map(initial).collect()
    }
}

fn group_sizes(cx: &Context, groups: Attr) -> Option<impl Iterator<Item = usize>> {
    let sizes = groups.get::<ElementsAttr>(cx).filter(|it| it.element_type(cx) == Type::I32)?;
    Some((0..sizes.len()).map(|group| sizes.bits(group) as usize))
}

/// Takes `(0, max(%i, 2))`.
fn parse_bounds(
    parser: &mut OpParser,
    state: &mut OpState,
    [map_slot, groups_slot]: [Slot; 2],
    keyword: &str,
) -> Result {
    let cx = parser.context();
    let mut variables = Variables::default();
    let groups = parser.delimited("(", ")", |parser| {
        if parser.eat_keyword(keyword) {
            parser.delimited("(", ")", |parser| variables.parse_expression(parser))
        } else {
            Ok(vec![variables.parse_expression(parser)?])
        }
    })?;
    let shape = [Extent::Static(groups.len() as i64)].into_iter().collect();
    let ty = cx.ty(TensorType { shape, element: Type::I32, encoding: None });
    state.set(groups_slot, Attr::from_bits(cx, ty, groups.iter().map(|group| group.len() as u64)));
    let (map, inputs) = variables.into_map(cx, groups.concat());
    state.set(map_slot, map);
    state.operands.extend(inputs);
    Ok(())
}

fn parse_reduction(parser: &mut OpParser) -> Result<AtomicKind> {
    let start = parser.offset();
    let keyword = parser.name_literal()?.as_str(parser.context());
    keyword.parse().map_err(|error| parser.error_at(start, error))
}

fn parse(parser: &mut OpParser, state: &mut OpState) -> Result {
    let cx = parser.context();
    let counters = parser.delimited("(", ")", |parser| parser.argument_name(Type::INDEX))?;
    parser.expect("=")?;
    parse_bounds(parser, state, [Parallel::LOWER, Parallel::LOWER_GROUPS], "max")?;
    parser.expect_keyword("to")?;
    parse_bounds(parser, state, [Parallel::UPPER, Parallel::UPPER_GROUPS], "min")?;
    let mut steps = vec![1; counters.len()];
    if parser.eat_keyword("step") {
        steps = parser.delimited("(", ")", |parser| parser.integer())?;
    }
    state.set(Parallel::STEPS, ArrayOf::<i64>::encode(cx, steps));
    let mut reductions = Vec::new();
    if parser.eat_keyword("reduce") {
        reductions = parser.delimited("(", ")", parse_reduction)?;
    }
    state.set(Parallel::REDUCTIONS, ArrayOf::<AtomicKind>::encode(cx, reductions));
    if parser.eat("->") {
        parser.result_types(&mut state.result_types)?;
    }
    parser.completed_region(state, &counters)?;
    parser.attr_dict(state)
}

fn print_bounds(printer: &mut OpPrinter, opening: &str, bounds: &Bounds, several: &str) {
    printer.delimited(opening, ")", &bounds.maps, |printer, map| {
        let (open, close) = if map.results.len() == 1 { ("", "") } else { (several, ")") };
        printer.delimited(open, close, &map.results, |printer, result| {
            print_expression(printer, result, map, &bounds.inputs);
        });
    });
}

fn print(printer: &mut OpPrinter, op: Parallel) {
    let ir = printer.ir();
    printer.delimited(" (", ")", [op.body_block(ir).args(ir)], OpPrinter::values);
    let [lower, upper] = op.bounds(ir);
    print_bounds(printer, " = (", &lower, "max(");
    print_bounds(printer, " to (", &upper, "min(");
    let steps = op.steps(ir);
    if steps.iter().any(|&step| step != 1) {
        printer.delimited(" step (", ")", steps, |printer, step| printer.integer(step));
    }
    if !op.outputs(ir).is_empty() {
        printer.delimited(" reduce (", ")", op.reductions(ir), |printer, kind| {
            printer.string(AtomicKind::DEF.cases[kind as usize].0);
        });
        printer.delimited(" -> (", ")", op.outputs(ir).types(ir), |printer, ty| printer.ty(ty));
    }
    printer.text(" ");
    printer.region(op.body(ir), RegionStyle::WITHOUT_ENTRY_ARGS);
    let bounds = [Parallel::LOWER, Parallel::LOWER_GROUPS, Parallel::UPPER, Parallel::UPPER_GROUPS];
    printer.attr_dict(*op, &[&bounds[..], &[Parallel::REDUCTIONS, Parallel::STEPS]].concat());
}

fn can_reduce(cx: &Context, kind: AtomicKind, ty: Type) -> bool {
    use AtomicKind::*;
    let integer = ty.get::<IntegerType>(cx).filter(|integer| (1..=64).contains(&integer.width));
    let signedness = integer.map(|integer| integer.signedness);
    match kind {
        Assign => !is_memref(cx, ty),
        AddF | MulF | MaximumF | MinimumF => is_float(cx, ty),
        AddI | MulI | AndI | OrI => integer.is_some(),
        MaxS | MinS => signedness == Some(Signedness::Signed),
        MaxU | MinU => signedness == Some(Signedness::Unsigned),
        MaxNumF | MinNumF | XOrI => false,
    }
}

fn verify(ir: &Ir, op: Parallel) -> Result {
    let steps = op.steps(ir);
    ensure!(ir, op, !op.body(ir).is_empty(ir), "needs a body");
    let counts = op.body_block(ir).arg_types(ir).eq(steps.iter().map(|_| Type::INDEX));
    ensure!(ir, op, counts, "needs one counter of type index for each step");
    ensure!(ir, op, steps.iter().all(|&step| step > 0), "needs positive steps");
    for (map, groups) in [(op.lower(ir), op.lower_groups(ir)), (op.upper(ir), op.upper_groups(ir))]
    {
        let sizes = group_sizes(ir, groups).into_iter().flatten();
        let sizes = Vec::from_iter(sizes.take(steps.len() + 1));
        let fits = sizes.len() == steps.len()
            && !sizes.contains(&0)
            && sizes.iter().sum::<usize>() == map.results.len();
        ensure!(ir, op, fits, "needs a lower and an upper bound for each counter");
    }
    let all = op.inputs(ir);
    let (lower, upper) = all.split_at(op.lower(ir).inputs().min(all.len()));
    inputs::verify(ir, *op, op.attr(ir, Parallel::LOWER), lower)?;
    inputs::verify(ir, *op, op.attr(ir, Parallel::UPPER), upper)?;

    let reductions = op.reductions(ir);
    ensure!(ir, op, reductions.len() == op.outputs(ir).len(), "needs a reduction for each result");
    for (kind, ty) in reductions.into_iter().zip(op.outputs(ir).types(ir)) {
        let fits = can_reduce(ir, kind, ty);
        ensure!(ir, op, fits, "can't make this kind of reduction of {}", ty.display(ir));
    }
    Ok(())
}
