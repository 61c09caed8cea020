//! Comparing what a device made of a kernel or a function with what the interpreter did.

use std::fmt::{self, Display};
use std::io;
use std::ops::ControlFlow;

use gyre_compiler::Floats;
use gyre_interpreter::{
    Console, Datum, Element, Format, Grid, Indices, Interpreter, Layout, Mode, Points, Progress,
    Scalar, Semantics, Settings, ThreadOrder, View,
};
use gyre_ir_core::{FloatFormat, Function, Ir, Type};

use crate::accuracy::{Deviation, deviate, epsilon, least_normal};

const DEVIATIONS: [Deviation; 6] = [
    Deviation::Up,
    Deviation::Down,
    Deviation::Either(1),
    Deviation::Either(2),
    Deviation::Either(3),
    Deviation::Flush,
];

/// The deviations are only samples, so an element may be this many times as far off as in any.
const MARGIN: f64 = 4.0;

/// If the order of threads changes a float by this much of the typical one, it is more than
/// rounding.
const ORDER_MATTERS: f64 = 1.0 / 64.0;

/// A run in the interpreter, which a run on a device must agree with.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    /// The meanings of the ops.
    pub semantics: &'a Semantics,
    /// The IR that holds the function.
    pub ir: &'a Ir,
    /// A kernel, or a function of the host.
    pub function: Function,
    /// How it was launched, if it is a kernel.
    pub grid: Option<Grid>,
    /// How it was interpreted.
    pub settings: Settings,
    /// What the compiler was allowed to do with floats.
    pub floats: Floats,
    /// The arguments before the run.
    pub inputs: &'a [Datum],
    /// The arguments after the run, and then the results.
    pub outputs: &'a [Datum],
}

/// How the outputs of a device compare with the interpreter's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// The first number that is further off than the documented accuracy explains.
    pub difference: Option<Difference>,
    /// The first number that the interpreter itself changes if `index` has a device's 32 bits.
    /// That is a mistake of the kernel, and nothing else is compared then.
    pub wide_index: Option<Difference>,
    /// The arguments that differ, but that depend on the order in which threads run.
    pub unordered: Vec<usize>,
}

/// One number that a device got wrong. It displays as `element [3] is 1.5, but should be 2.0`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The position among the [outputs](Reference::outputs).
    pub argument: usize,
    /// The indices of the element. If that has several numbers, the last says which.
    pub indices: Indices,
    /// What the device has.
    pub found: Scalar,
    /// What the interpreter has.
    pub expected: Scalar,
    /// How far apart the two may be.
    pub tolerance: f64,
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { indices, found, expected, tolerance, .. } = self;
        write!(f, "element {indices:?} is {found}, but should be {expected}")?;
        if *tolerance > 0.0 { write!(f, " ± {tolerance:.1e}") } else { Ok(()) }
    }
}

/// How a further run differs from the reference. Each has a device's 32 bits of `index`.
#[derive(Clone, Copy)]
enum Variation {
    /// In nothing else.
    NarrowIndex,
    /// The threads run in the opposite order.
    Reversed,
    /// Floats have errors that a device may make.
    Inexact(Deviation),
}

impl Reference<'_> {
    /// Compares the outputs as a device left them. If they differ at all, that takes eight more
    /// runs in the interpreter, whose progress the console hears.
    pub fn compare(&self, found: &[Datum], console: &mut dyn Console) -> Comparison {
        let mut comparison = Comparison::default();
        let mut differing = differing(&self.views(self.outputs), &self.views(found));
        if differing.is_empty() {
            return comparison;
        }
        // Only if the width changes nothing can the further runs be compared with the reference.
        if self.settings.mode == Mode::Check {
            comparison.wide_index = self.narrowed(console);
            if comparison.wide_index.is_some() {
                return comparison;
            }
        }
        if let Some(reordered) = self.run_again(Variation::Reversed, console) {
            differing.iter_mut().for_each(|spread| spread.include(&reordered));
        }
        let unordered = differing.extract_if(.., |spread| spread.is_more_than_rounding());
        comparison.unordered = unordered.map(|spread| spread.argument).collect();
        for deviation in DEVIATIONS {
            if differing.iter().all(|spread| spread.first_difference().is_none()) {
                break;
            } else if let Some(outputs) = self.run_again(Variation::Inexact(deviation), console) {
                differing.iter_mut().for_each(|spread| spread.include(&outputs));
            }
        }
        comparison.difference = differing.iter().find_map(Spread::first_difference);
        comparison
    }

    /// The first number that 32 bits of `index` change. One that a clock changes doesn't count.
    fn narrowed(&self, console: &mut dyn Console) -> Option<Difference> {
        let narrow = self.run_again(Variation::NarrowIndex, console)?;
        let changed = differing(&self.views(self.outputs), &narrow);
        let difference = changed.iter().find_map(Spread::first_difference)?;
        let again = self.run_again(Variation::NarrowIndex, console)?;
        differing(&narrow, &again).is_empty().then_some(difference)
    }

    /// Each output as an array, if it is made of numbers.
    fn views(&self, outputs: &[Datum]) -> Vec<Option<View>> {
        let signature = self.function.signature(self.ir);
        let view = |(output, &ty): (&Datum, &Type)| {
            let Datum::Lanes(lanes) = output else { return output.as_view().cloned() };
            let element = Element::number(Format::of(self.ir, ty)?);
            let bytes = lanes.iter().flat_map(|lane| lane.bits.to_le_bytes()).collect();
            let stride = i64::from(64 / element.number_bits());
            let (sizes, strides) = ([lanes.len() as i64][..].into(), [stride][..].into());
            View::new(bytes, element, Layout { offset: 0, sizes, strides })
        };
        outputs.iter().zip(signature.inputs.iter().chain(&signature.results)).map(view).collect()
    }

    /// The outputs of a further run. There are none if the variation leads the kernel astray.
    fn run_again(
        &self,
        variation: Variation,
        console: &mut dyn Console,
    ) -> Option<Vec<Option<View>>> {
        let mut semantics = self.semantics.clone();
        let mut settings = Settings { mode: Mode::Run, ..self.settings };
        match variation {
            Variation::NarrowIndex => {}
            Variation::Reversed => {
                settings.order = match settings.order {
                    ThreadOrder::Ascending => ThreadOrder::Descending,
                    ThreadOrder::Descending => ThreadOrder::Ascending,
                };
            }
            Variation::Inexact(deviation) => {
                let floats = self.floats;
                semantics.instrument(move |asm, op| {
                    deviate(asm, op, floats, deviation);
                    Ok(())
                });
            }
        }
        let mut outputs = Vec::from_iter(self.inputs.iter().map(Datum::deep_copy));
        let interpreter = Interpreter::new(&semantics, self.ir, self.function, settings).ok()?;
        let console = &mut Muted(console);
        match self.grid {
            Some(grid) => interpreter.launch(grid, &outputs, console).ok()?,
            None => outputs.extend(interpreter.call(&outputs, console).ok()?),
        }
        Some(self.views(&outputs))
    }
}

/// The outputs that are not exactly as expected.
fn differing(expected: &[Option<View>], found: &[Option<View>]) -> Vec<Spread> {
    let mut differing = Vec::new();
    for (argument, pair) in expected.iter().zip(found).enumerate() {
        if let (Some(expected), Some(found)) = pair
            && distances(expected, found).any(|distance| distance > 0.0)
        {
            differing.push(Spread::new(argument, expected.clone(), found.clone()));
        }
    }
    differing
}

/// Drops what is printed.
pub(crate) struct Muted<'a>(pub &'a mut dyn Console);

impl Console for Muted<'_> {
    fn print(&mut self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn progress(&mut self, progress: Progress) -> ControlFlow<()> {
        self.0.progress(progress)
    }
}

/// The numbers of two views of one shape, in pairs.
fn pairs<'a>(one: &'a View, other: &'a View) -> impl Iterator<Item = [Scalar; 2]> {
    let format = one.element().format();
    one.numbers().zip(other.numbers()).map(move |(a, b)| [format.scalar(a), format.scalar(b)])
}

fn distances<'a>(one: &'a View, other: &'a View) -> impl Iterator<Item = f64> {
    pairs(one, other).map(distance)
}

/// All NaNs are alike, and so are both zeros. What can't be subtracted is infinitely far apart.
fn distance([a, b]: [Scalar; 2]) -> f64 {
    let Format::Float(_) = a.format else {
        return if a.bits == b.bits { 0.0 } else { f64::INFINITY };
    };
    let [a, b] = [a, b].map(|number| number.float().to_f64());
    match (a - b).abs() {
        _ if a == b || (a.is_nan() && b.is_nan()) => 0.0,
        distance if distance.is_nan() => f64::INFINITY,
        distance => distance,
    }
}

/// How far each number of an argument has moved in the further runs.
struct Spread {
    argument: usize,
    expected: View,
    found: View,
    moved: Vec<f64>,
    /// The mean magnitude of the finite floats.
    typical: f64,
}

impl Spread {
    fn new(argument: usize, expected: View, found: View) -> Self {
        let format = expected.element().format();
        let magnitude = |bits| match format {
            Format::Float(_) => format.scalar(bits).float().to_f64().abs(),
            _ => 0.0,
        };
        let moved = vec![0.0; expected.numbers().count()];
        let finite = expected.numbers().map(magnitude).filter(|it| it.is_finite());
        let typical = finite.map(|magnitude| magnitude / moved.len() as f64).sum();
        Self { argument, expected, found, moved, typical }
    }

    fn include(&mut self, outputs: &[Option<View>]) {
        let other = outputs[self.argument].as_ref().expect("it has the same type");
        for (moved, distance) in self.moved.iter_mut().zip(distances(&self.expected, other)) {
            *moved = moved.max(distance);
        }
    }

    fn is_more_than_rounding(&self) -> bool {
        self.moved.iter().any(|&moved| moved > self.typical * ORDER_MATTERS)
    }

    fn tolerance(&self, moved: f64, expected: Scalar) -> f64 {
        let rounding = |format: FloatFormat| {
            let own = Some(expected.float().to_f64().abs()).filter(|it| it.is_finite());
            let size = own.unwrap_or(0.0).max(if moved > 0.0 { self.typical } else { 0.0 });
            MARGIN * epsilon(format) * size + least_normal(format)
        };
        match expected.format {
            Format::Float(format) => MARGIN * moved + rounding(format),
            _ => moved,
        }
    }

    fn first_difference(&self) -> Option<Difference> {
        let has_moved = self.moved.iter().any(|&moved| moved > 0.0);
        for (number, [expected, found]) in pairs(&self.expected, &self.found).enumerate() {
            let tolerance =
                if has_moved { self.tolerance(self.moved[number], expected) } else { 0.0 };
            if distance([expected, found]) > tolerance {
                let (argument, indices) = (self.argument, self.indices_of(number));
                return Some(Difference { argument, indices, found, expected, tolerance });
            }
        }
        None
    }

    fn indices_of(&self, number: usize) -> Indices {
        let mut shape = Indices::from_slice(self.expected.sizes());
        let lanes = self.expected.element().lanes();
        if lanes > 1 {
            shape.push(lanes as i64);
        }
        Points::of(&shape).nth(number).expect("the argument has that number")
    }
}
