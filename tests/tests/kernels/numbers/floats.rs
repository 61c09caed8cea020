//! The ops on floats, on special values and on a seeded sample. With `--nocapture`, this prints
//! the errors that `docs/reference/numerics.md` lists.

use std::f64::consts::{FRAC_PI_2, PI};

use gyre_ir_core::{Float, FloatFormat};
use gyre_tests::{Platform, Rng};

use super::table::{Form, NATIVE, Op, Row, Table, all_known, is_computable, width};

/// A row that is known when compiling is code, so such tests take a sample.
const MOST_FOLDED_ROWS: usize = 240;

fn format(ty: &str) -> FloatFormat {
    FloatFormat::from_keyword(ty).unwrap()
}

fn encode(ty: &str, value: f64) -> u64 {
    Float::from_f64(format(ty), value).bits() as u64
}

fn decode(ty: &str, bits: u64) -> f64 {
    Float::from_bits(format(ty), bits.into()).to_f64()
}

fn least_normal(ty: &str) -> f64 {
    decode(ty, 1 << (format(ty).precision() - 1))
}

/// What an op gives for `%a`, `%b` and `%c`, unless that is poison or up to the driver.
type Reference = Box<dyn Fn(f64, f64, f64) -> Option<f64>>;

struct Case {
    op: Op,
    reference: Reference,
    /// In units in the last place.
    max_error: f64,
}

fn case<R: Into<Option<f64>>>(
    text: &str,
    result: &str,
    max_error: f64,
    reference: impl Fn(f64, f64, f64) -> R + 'static,
) -> Case {
    let op = Op { text: text.to_owned(), result: result.to_owned() };
    Case { op, reference: Box::new(move |a, b, c| reference(a, b, c).into()), max_error }
}

fn maximum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::max_by(a, b, f64::total_cmp) }
}

fn minimum(a: f64, b: f64) -> f64 {
    -maximum(-a, -b)
}

fn exact(ty: &'static str) -> Vec<Case> {
    type Function = fn(f64, f64) -> f64;
    let functions: [(_, Function); 16] = [
        ("arith.addf %a, %b", |a, b| a + b),
        ("arith.subf %a, %b", |a, b| a - b),
        ("arith.mulf %a, %b", |a, b| a * b),
        ("arith.divf %a, %b", |a, b| a / b),
        ("arith.remf %a, %b", |a, b| a % b),
        ("arith.negf %a", |a, _| -a),
        ("arith.maximumf %a, %b", maximum),
        ("arith.minimumf %a, %b", minimum),
        ("math.absf %a", |a, _| a.abs()),
        ("math.ceil %a", |a, _| a.ceil()),
        ("math.floor %a", |a, _| a.floor()),
        ("math.trunc %a", |a, _| a.trunc()),
        ("math.round %a", |a, _| a.round()),
        ("math.roundeven %a", |a, _| a.round_ties_even()),
        ("math.sqrt %a", |a, _| a.sqrt()),
        ("math.copysign %a, %b", f64::copysign),
    ];
    let plain = |(text, f): (&str, Function)| {
        case(&format!("%r = {text} : <T>"), ty, 0.0, move |a, b, _| f(a, b))
    };
    let unless_zeros = |f: Function| move |a, b, _| (a != 0.0 || b != 0.0).then(|| f(a, b));
    let mut cases = Vec::from(functions.map(plain));
    cases.extend([
        case("%r = arith.maxnumf %a, %b : <T>", ty, 0.0, unless_zeros(f64::max)),
        case("%r = arith.minnumf %a, %b : <T>", ty, 0.0, unless_zeros(f64::min)),
        case("%r = math.clampf %a to [%b, %c] : <T>", ty, 0.0, |a, b, c| {
            (b < c).then(|| maximum(minimum(a, c), b))
        }),
        // The driver need not fuse it, so nothing may cancel or overflow.
        case("%r = math.fma %a, %b, %c : <T>", ty, 1.0, move |a: f64, b, c| {
            let is_tame = (least_normal(ty)..6e4).contains(&(a * b)) && c > 0.0;
            is_tame.then(|| a.mul_add(b, c))
        }),
    ]);
    cases
}

/// Drivers like to simplify arithmetic with a zero that they can see.
fn with_zero(ty: &'static str) -> Vec<Case> {
    type Function = fn(f64, f64, f64) -> f64;
    let functions: [(_, Function); 9] = [
        ("arith.addf %a, %rzero", |a, _, zero| a + zero),
        ("arith.subf %a, %rzero", |a, _, zero| a - zero),
        ("arith.subf %rzero, %a", |a, _, zero| zero - a),
        ("arith.mulf %a, %rzero", |a, _, zero| a * zero),
        ("arith.divf %a, %rzero", |a, _, zero| a / zero),
        ("arith.divf %rzero, %a", |a, _, zero| zero / a),
        ("math.fma %a, %rzero, %b", |a, b, zero| a * zero + b),
        ("arith.maximumf %a, %rzero", |a, _, zero| maximum(a, zero)),
        ("arith.minimumf %a, %rzero", |a, _, zero| minimum(a, zero)),
    ];
    let mut cases = Vec::new();
    for zero in [0.0, -0.0] {
        for (text, f) in functions {
            let text = format!("%rzero = arith.constant <splat {zero:?}> : <T>\n%r = {text} : <T>");
            cases.push(case(&text, ty, 0.0, move |a, b, _| f(a, b, zero)));
        }
    }
    cases.push(case("%r = arith.subf %a, %a : <T>", ty, 0.0, |a: f64, _, _| a + -a));
    cases
}

fn tests(ty: &'static str) -> Vec<Case> {
    let test = |text: String, holds: Box<dyn Fn(f64, f64) -> bool>| {
        case(&format!("%r = {text} : <T>"), "i1", 0.0, move |a, b, _| f64::from(holds(a, b)))
    };
    let mut cases = vec![
        test("math.isnan %a".into(), Box::new(|a, _| a.is_nan())),
        test("math.isinf %a".into(), Box::new(|a, _| a.is_infinite())),
        test("math.isfinite %a".into(), Box::new(|a, _| a.is_finite())),
        test(
            "math.isnormal %a".into(),
            Box::new(move |a, _| a.is_finite() && a.abs() >= least_normal(ty)),
        ),
    ];
    // Whether each holds for less, for equal and for greater.
    let predicates = [
        (["false", "uno"], [false, false, false]),
        (["oeq", "ueq"], [false, true, false]),
        (["one", "une"], [true, false, true]),
        (["olt", "ult"], [true, false, false]),
        (["ole", "ule"], [true, true, false]),
        (["ogt", "ugt"], [false, false, true]),
        (["oge", "uge"], [false, true, true]),
        (["ord", "true"], [true, true, true]),
    ];
    for (names, by_order) in predicates {
        for (name, for_nan) in names.into_iter().zip([false, true]) {
            let holds = move |a: f64, b: f64| {
                a.partial_cmp(&b).map_or(for_nan, |order| by_order[(order as i32 + 1) as usize])
            };
            cases.push(test(format!("arith.cmpf {name}, %a, %b"), Box::new(holds)));
        }
    }
    cases
}

/// The neighbours of a number in a narrower type: toward zero, and away from it.
fn neighbours(ty: &str, value: f64) -> [f64; 2] {
    let bits = encode(ty, value);
    let inner = bits - u64::from(decode(ty, bits).abs() > value.abs());
    [inner, inner + u64::from(decode(ty, inner) != value && !value.is_nan())].map(|b| decode(ty, b))
}

fn casts(ty: &'static str) -> Vec<Case> {
    let mut cases = Vec::new();
    for to in ["f16", "f32", "f64"] {
        let cast = |name, mode| format!("%r = arith.{name} %a {mode} : <T> to <{to}>");
        if width(to) > width(ty) {
            cases.push(case(&cast("extf", ""), to, 0.0, |a, _, _| a));
        } else if width(to) < width(ty) {
            let side = move |a: f64, is_outer: bool| neighbours(to, a)[usize::from(is_outer)];
            cases.extend([
                case(&cast("truncf", ""), to, 0.0, |a, _, _| a),
                case(&cast("truncf", "to_nearest_even"), to, 0.0, |a, _, _| a),
                case(&cast("truncf", "toward_zero"), to, 0.0, move |a, _, _| side(a, false)),
                case(&cast("truncf", "upward"), to, 0.0, move |a, _, _| side(a, a > 0.0)),
                case(&cast("truncf", "downward"), to, 0.0, move |a, _, _| side(a, a < 0.0)),
                case(&cast("truncf", "to_nearest_away"), to, 0.0, move |a, _, _| {
                    let [inner, outer] = neighbours(to, a);
                    if a - inner == outer - a { outer } else { a }
                }),
            ]);
        }
    }
    for to in ["i4", "i8", "i16", "i32", "i64"] {
        let count = 2f64.powi(width(to) as i32);
        for (name, back, start) in [("fptosi", "sitofp", -count / 2.0), ("fptoui", "uitofp", 0.0)] {
            let text = format!(
                "%rx = arith.{name} %a : <T> to <{to}>\n%r = arith.{back} %rx : <{to}> to <f64>"
            );
            let fits = move |a: f64| (start..start + count).contains(&a);
            cases.push(case(&text, "f64", 0.0, move |a, _, _| fits(a).then(|| a.trunc() + 0.0)));
        }
    }
    cases
}

fn elementary(ty: &'static str) -> Vec<Case> {
    type Function = fn(f64) -> f64;
    // The limits for `f32` are mostly those of the driver's `exp`.
    let functions: [(_, Function, [f64; 2]); 23] = [
        ("rsqrt", |x| 1.0 / x.sqrt(), [2.0, 2.0]),
        ("cbrt", libm::cbrt, [2.0, 2.0]),
        ("exp", libm::exp, [100.0, 2.0]),
        ("exp2", libm::exp2, [4.0, 2.0]),
        ("expm1", libm::expm1, [100.0, 3.0]),
        ("log", libm::log, [4.0, 2.0]),
        ("log2", libm::log2, [4.0, 2.0]),
        ("log10", libm::log10, [4.0, 2.0]),
        ("log1p", libm::log1p, [4.0, 3.0]),
        ("sin", libm::sin, [4.0, 3.0]),
        ("cos", libm::cos, [4.0, 3.0]),
        ("tan", libm::tan, [6.0, 5.0]),
        ("asin", libm::asin, [4.0, 4.0]),
        ("acos", libm::acos, [4.0, 4.0]),
        ("atan", libm::atan, [4.0, 4.0]),
        ("sinh", libm::sinh, [100.0, 5.0]),
        ("cosh", libm::cosh, [100.0, 5.0]),
        ("tanh", libm::tanh, [6.0, 4.0]),
        ("asinh", libm::asinh, [5.0, 4.0]),
        ("acosh", |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, [5.0, 4.0]),
        ("atanh", libm::atanh, [5.0, 4.0]),
        ("erf", libm::erf, [4.0, 4.0]),
        ("erfc", libm::erfc, [100.0, 6.0]),
    ];
    let limit = |[single, double]: [f64; 2]| match ty {
        "f16" => 1.0,
        "f32" => single,
        _ => double,
    };
    let unary = |(name, f, limits): (&'static str, Function, _)| {
        case(&format!("%r = math.{name} %a : <T>"), ty, limit(limits), move |a, _, _| f(a))
    };
    let small_power = "%rx = arith.fptosi %b : <T> to <i8>\n%r = math.fpowi %a, %rx : <T>, <i8>";
    let mut cases = Vec::from(functions.map(unary));
    cases.extend([
        case("%r = math.atan2 %a, %b : <T>", ty, limit([4.0, 4.0]), |a, b, _| libm::atan2(a, b)),
        case("%r = math.powf %a, %b : <T>", ty, limit([200.0, 3.0]), |a, b, _| libm::pow(a, b)),
        case("%rx, %r = math.sincos %a : <T>", ty, limit([4.0, 3.0]), |a, _, _| libm::cos(a)),
        case(small_power, ty, limit([8.0, 8.0]), |a: f64, b: f64, _| {
            (b.abs() < 9.0 && (1e-4..1e4).contains(&a.abs())).then(|| libm::pow(a, b.trunc()))
        }),
    ]);
    cases
}

/// All pairs of special values, then numbers of all sizes.
fn rows(ty: &str) -> Vec<Row> {
    let greatest = decode(ty, encode(ty, f64::INFINITY) - 1);
    let half_ulp = 0.5f64.powi(format(ty).precision() as i32);
    let hardest_angle = 6_381_956_970_095_103.0 * 2f64.powi(797);
    let sizes = [
        [0.0, least_normal(ty), 1e-3, 0.5 - half_ulp / 2.0, 0.5, 1.0 - half_ulp, 1.0],
        [1.0 + 2.0 * half_ulp, 1.0 + 0.5f64.powi(11), 1.0 + 0.5f64.powi(24), 1.5, 2.0, 2.5, 3.0],
        [FRAC_PI_2, PI, 88.0, 709.5, 65520.0, 0.5 / half_ulp + 1.0, hardest_angle],
    ];
    let sizes = sizes.concat().into_iter().chain([greatest, f64::INFINITY]);
    let special = Vec::from_iter(sizes.flat_map(|size| [size, -size]).chain([f64::NAN]));
    let mut rows = Vec::new();
    for (i, &a) in special.iter().enumerate() {
        let third = |j: usize| special[(i * 7 + j * 3) % special.len()];
        rows.extend(special.iter().enumerate().map(|(j, &b)| [a, b, third(j)]));
    }
    let mut rng = Rng::new(5);
    let mut unit = || (rng.bits() >> 11) as f64 / 2f64.powi(52) - 1.0;
    for span in [0.0, 1.0, 3.0, 6.0, 10.0, 30.0, greatest.log2()] {
        let mut number = || unit() * (unit() * span).exp2();
        rows.extend((0..1000).map(|_| [number(), number(), number()]));
    }
    rows.extend((0..1000).map(|_| [1.0 + unit() * 0.42, unit() * greatest.log2() * 2.0, 0.0]));
    // The angles that come closest to a quarter turn lose the most digits.
    let closest = [252.898_21, 16_367_173.0 * 2f64.powi(72), 4095.0, 4096.0, 1_048_576.0];
    let quarter_turns = (1..500).map(|count| f64::from(count * count) * FRAC_PI_2);
    rows.extend(quarter_turns.chain(closest).map(|angle| [angle, 1.0, 0.0]));
    rows.extend((1..200).map(|step| [1.0 + f64::from(step - 100) * half_ulp * 7.0, 1e6, 0.0]));
    let without_denormals =
        |x: f64| if x.abs() < least_normal(ty) { 0.0f64.copysign(x) } else { x };
    rows.into_iter().map(|row| row.map(|x| encode(ty, without_denormals(x)))).collect()
}

/// The distance in units in the last place. Denormals may become zero.
fn error(ty: &str, bits: u64, expected: f64) -> f64 {
    if ty == "i1" {
        return (bits as f64 - expected).abs();
    }
    let (result, rounded) = (decode(ty, bits), encode(ty, expected));
    let is_tiny = |x: f64| x.abs() <= least_normal(ty);
    if result.is_nan() || expected.is_nan() {
        return if result.is_nan() == expected.is_nan() { 0.0 } else { f64::INFINITY };
    }
    if expected != 0.0 && is_tiny(expected) && is_tiny(result) {
        0.0
    } else {
        bits.abs_diff(rounded) as f64
    }
}

fn check(ty: &'static str, form: Form, cases: &[Case]) {
    let mut rows = rows(ty);
    if form == Form::Constants {
        rows = Vec::from_iter((0..8).map(|index| rows[index * 311 + 14]));
        // WGSL lets a driver assume that a constant is a number.
        if Platform::current() == Platform::WebGpu {
            rows.retain(|row| !decode(ty, row[0]).is_nan());
        }
    }
    let ops = cases.iter().map(|case| &case.op).collect();
    let table = Table { capabilities: NATIVE, form, operand: ty, ops };
    compare(&table, cases, &rows, table.run(&rows).into_iter().map(all_known).collect());
}

fn compare(table: &Table, cases: &[Case], rows: &[Row], results: Vec<Vec<Option<u64>>>) {
    let Table { operand: ty, form, .. } = *table;
    let numbers = Vec::from_iter(rows.iter().map(|row| row.map(|bits| decode(ty, bits))));
    let mut failures = Vec::new();
    for (Case { op, reference, max_error }, results) in cases.iter().zip(results) {
        let measure = |(&[a, b, c], bits): (&[f64; 3], Option<u64>)| {
            let (expected, bits) = reference(a, b, c).zip(bits)?;
            Some((error(&op.result, bits, expected), [a, b, c], bits, expected))
        };
        let errors = numbers.iter().zip(results).filter_map(measure);
        let Some((worst, row, bits, expected)) = errors.max_by(|x, y| x.0.total_cmp(&y.0)) else {
            assert!(rows.len() <= MOST_FOLDED_ROWS, "no row tests {}", op.text);
            continue;
        };
        let report = format!("{ty} {form:?} {:?}: {worst} ulp at {row:?}", op.text);
        println!("{report}");
        if worst > *max_error {
            failures.push(format!("{report}: {bits:#x} for {expected:e}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn is_available(op: &Op) -> bool {
    match Platform::current() {
        Platform::Vulkan | Platform::Interpreter => true,
        Platform::OpenCl => !op.text.contains("away") || op.result == "f16",
        // WGSL lets a driver take `x - x` for 0.
        Platform::WebGpu => is_computable(&op.text) && !op.text.contains("%a, %a"),
    }
}

fn all_cases(ty: &'static str) -> Vec<Case> {
    [exact, with_zero, tests, casts, elementary]
        .iter()
        .flat_map(|cases| cases(ty))
        .filter(|case| is_available(&case.op))
        .collect()
}

fn check_all(ty: &'static str) {
    let cases = all_cases(ty);
    check(ty, Form::Scalars, &cases);
    check(ty, Form::Vectors, &cases);
    let ops = cases.iter().map(|case| &case.op).filter(|op| !op.text.contains("away")).collect();
    Table { capabilities: NATIVE, form: Form::Vectors, operand: ty, ops }.validate_for_opencl();
}

#[test]
fn half() {
    check_all("f16");
}

#[test]
fn single() {
    check_all("f32");
}

#[test]
fn double() {
    check_all("f64");
}

#[test]
fn constant_operands() {
    for ty in ["f16", "f32", "f64"].into_iter().filter(|ty| is_computable(ty)) {
        check(ty, Form::Constants, &all_cases(ty));
    }
}

#[test]
fn folded() {
    for ty in ["f16", "f32", "f64"] {
        // Eleven shares no factor with the number of special values, so each is on both sides.
        let rows = Vec::from_iter(rows(ty).into_iter().step_by(11).take(MOST_FOLDED_ROWS));
        let cases = all_cases(ty);
        let ops = cases.iter().map(|case| &case.op).collect();
        let table = Table { capabilities: NATIVE, form: Form::Scalars, operand: ty, ops };
        compare(&table, &cases, &rows, table.fold(&rows));
    }
}
