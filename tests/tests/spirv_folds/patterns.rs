//! Rewrites of several ops, executed before and after.

use crate::kernel::{Case, canonicalized, execute, read};
use crate::reference::Row;
use crate::shape::{Kind, Shape};

/// The cases for one type.
struct Suite {
    shape: Shape,
    cases: Vec<Case>,
}

impl Suite {
    /// Adds a case that must lose a `spirv.{op}`. In the body, `!T` is the type and `!B` is that of
    /// its comparisons.
    fn add(&mut self, name: &str, op: &str, result: Shape, body: &str) {
        let shape = self.shape;
        let body = body.replace("!T", &shape.to_string()).replace("!B", &shape.bools().to_string());
        let before = body.matches(&format!("spirv.{op} ")).count();
        let case = Case { name: name.into(), body, result, operands: shape.pairs() };
        assert!(case.count_left(shape, op) < before, "{name} : {shape} is not rewritten");
        self.cases.push(case);
    }

    fn negation_of(&mut self, comparison: &str) {
        let body = format!(
            "%c = spirv.{comparison} %x, %y : !T
             %r = spirv.LogicalNot %c : !B"
        );
        self.add(&format!("not {comparison}"), "LogicalNot", self.shape.bools(), &body);
    }

    fn twice(&mut self, op: &str) {
        let body = format!("%once = spirv.{op} %x : !T  %r = spirv.{op} %once : !T");
        self.add(&format!("{op} twice"), op, self.shape, &body);
    }

    /// Both forms of a clamp of `%v`, which `prelude` defines, as it does `%low` and `%high`.
    fn clamps(&mut self, less: &str, prelude: &str) {
        for less in [less.to_owned(), format!("{less}Equal")] {
            let nested = format!(
                "{prelude}
                 %above = spirv.{less} %low, %v : !T
                 %raised = spirv.Select %above, %v, %low : !B, !T
                 %below = spirv.{less} %raised, %high : !T
                 %r = spirv.Select %below, %raised, %high : !B, !T"
            );
            let side_by_side = format!(
                "{prelude}
                 %under = spirv.{less} %v, %low : !T
                 %raised = spirv.Select %under, %low, %v : !B, !T
                 %over = spirv.{less} %high, %v : !T
                 %r = spirv.Select %over, %high, %raised : !B, !T"
            );
            self.add(&format!("nested clamp by {less}"), "Select", self.shape, &nested);
            self.add(&format!("clamp by {less}"), "Select", self.shape, &side_by_side);
        }
    }

    /// The rewrites that only move values around. `differ` compares two of the type.
    fn moves(&mut self, differ: &str) {
        let (shape, values) = (self.shape, self.shape.boundaries());
        let mixed = shape.bools().constant("c", (0..shape.lanes as u64).map(|n| n % 2));
        let lanes = |name, skip| {
            shape.constant(name, values.iter().copied().cycle().skip(skip).take(shape.lanes))
        };
        let constants = mixed + &lanes("a", 1) + &lanes("b", 4);
        let known_side = shape.bools().splat("c", 1) + "%r = spirv.Select %c, %x, %y : !B, !T";
        let same =
            format!("%c = spirv.{differ} %x, %y : !T  %r = spirv.Select %c, %y, %y : !B, !T");
        self.add("known side", "Select", shape, &known_side);
        self.add("same sides", "Select", shape, &same);
        self.add(
            "known lanes",
            "Select",
            shape,
            &(constants + "%r = spirv.Select %c, %a, %b : !B, !T"),
        );

        let grid = "!spirv.array<2 x !spirv.array<2 x !T>>";
        let prelude = format!(
            "%xy = spirv.CompositeConstruct %x, %y : (!T, !T) -> !spirv.array<2 x !T>
             %yx = spirv.CompositeConstruct %y, %x : (!T, !T) -> !spirv.array<2 x !T>
             %grid = spirv.CompositeConstruct %xy, %yx
                 : (!spirv.array<2 x !T>, !spirv.array<2 x !T>) -> {grid}\n"
        );
        let replaced = format!(
            "{prelude}
             %piece = spirv.CompositeInsert %y, %grid[0 : i32, 1 : i32] : !T into {grid}
             %whole = spirv.CompositeInsert %yx, %piece[0 : i32] : !spirv.array<2 x !T> into {grid}
             %r = spirv.CompositeExtract %whole[0 : i32, 1 : i32] : {grid}"
        );
        self.add("replaced piece", "CompositeExtract", shape, &replaced);

        let chained = format!(
            "%memory = spirv.Variable : !spirv.ptr<{grid}, Function>
             {prelude}
             spirv.Store \"Function\" %memory, %grid : {grid}
             %c0 = spirv.Constant 0 : i32
             %c1 = spirv.Constant 1 : i32
             %row = spirv.AccessChain %memory[%c1]
                 : !spirv.ptr<{grid}, Function>, i32 -> !spirv.ptr<!spirv.array<2 x !T>, Function>
             %cell = spirv.AccessChain %row[%c0]
                 : !spirv.ptr<!spirv.array<2 x !T>, Function>, i32 -> !spirv.ptr<!T, Function>
             %r = spirv.Load \"Function\" %cell : !T"
        );
        self.add("chained access", "AccessChain", shape, &chained);

        let condition = match shape.lanes {
            1 => format!("%c = spirv.{differ} %x, %y : !T"),
            _ => format!(
                "%each = spirv.{differ} %x, %y : !T
                 %c = spirv.CompositeExtract %each[0 : i32] : !B"
            ),
        };
        let selection = format!(
            r#"%p = spirv.Variable : !spirv.ptr<!T, Function>
               {condition}
               spirv.mlir.selection {{
                 spirv.BranchConditional %c, ^then, ^else
               ^else:
                 spirv.Store "Function" %p, %y : !T
                 spirv.Branch ^merge
               ^then:
                 spirv.Store "Function" %p, %x : !T
                 spirv.Branch ^merge
               ^merge:
                 spirv.mlir.merge
               }}
               %r = spirv.Load "Function" %p : !T"#
        );
        self.add("selection of stores", "mlir.selection", shape, &selection);
    }

    fn bitcasts(&mut self, through: [Kind; 2]) {
        let [first, second] = through.map(|kind| Shape { kind, ..self.shape });
        let body = format!(
            "%a = spirv.Bitcast %x : !T to {first}
             %b = spirv.Bitcast %a : {first} to {second}
             %r = spirv.Bitcast %b : {second} to !T"
        );
        self.add("bitcasts", "Bitcast", self.shape, &body);
    }
}

fn check(kind: Kind, fill: fn(&mut Suite, Shape)) {
    for shape in Shape::all(kind) {
        let mut suite = Suite { shape, cases: Vec::new() };
        fill(&mut suite, shape);
        let [before, after] = [read, canonicalized].map(|form| execute(shape, &suite.cases, form));
        for ((case, before), after) in suite.cases.iter().zip(before).zip(after) {
            assert_eq!(before, after, "{} : {shape}", case.name);
        }
    }
}

#[test]
fn booleans() {
    check(Kind::Bool, |suite, _| {
        suite.negation_of("LogicalEqual");
        suite.negation_of("LogicalNotEqual");
        suite.twice("LogicalNot");
        suite.moves("LogicalAnd");
    });
}

#[test]
fn integers() {
    check(Kind::Signless, |suite, shape| {
        for row in Row::all(shape).iter().filter(|row| row.is_comparison()) {
            suite.negation_of(row.op());
        }
        suite.twice("SNegate");
        suite.twice("Not");
        suite.moves("SLessThan");
        suite.bitcasts([Kind::Signed, Kind::Unsigned]);

        let bounds = |low, high| {
            let value = "%v = spirv.BitwiseXor %x, %y : !T";
            shape.splat("low", low) + &shape.splat("high", high) + value
        };
        suite.clamps("SLessThan", &bounds(shape.mask() - 2, 3));
        suite.clamps("ULessThan", &bounds(3, shape.mask() - 2));

        let divisors = shape.constant("n", [4, 7, 28].into_iter().take(shape.lanes));
        let remainders = "%rest = spirv.UMod %x, %m : !T  %r = spirv.UMod %rest, %n : !T";
        suite.add("remainders", "UMod", shape, &(shape.splat("m", 84) + &divisors + remainders));

        if shape.width > 8 {
            let bytes = Shape { width: 8, ..shape };
            let masked = format!(
                "%low = spirv.UConvert %x : !T to {bytes}
                 %wide = spirv.UConvert %low : {bytes} to !T
                 %r = spirv.BitwiseAnd %wide, %mask : !T"
            );
            suite.add("mask", "BitwiseAnd", shape, &(shape.splat("mask", 0x5ff) + &masked));
        }
    });
}

#[test]
fn floats() {
    check(Kind::Float, |suite, shape| {
        let relations =
            ["Equal", "NotEqual", "LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual"];
        for relation in relations {
            suite.negation_of(&format!("FOrd{relation}"));
            suite.negation_of(&format!("FUnord{relation}"));
        }
        suite.moves("FOrdLessThan");
        suite.bitcasts([Kind::Signless, Kind::Signed]);

        let (integers, one) = (shape.signless(), shape.boundaries()[2]);
        let converted = format!(
            "%bits = spirv.Bitcast %x : !T to {integers}
             %v = spirv.ConvertSToF %bits : {integers} to !T"
        );
        suite.clamps(
            "FOrdLessThan",
            &(shape.splat("low", 0) + &shape.splat("high", one) + &converted),
        );
    });
}
