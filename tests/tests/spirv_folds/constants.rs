//! Ops whose operands are all constants.

use gyre_ir_core::Unit;
use gyre_rewrite_driver::lanes;
use gyre_spirv_dialect::ops::Store;

use crate::kernel::{Case, canonicalized, execute, read};
use crate::reference::Row;
use crate::shape::{Kind, Shape};

/// What an op folds to, lane by lane. Each op takes as many pairs as it has lanes.
fn fold(shape: Shape, row: &Row, pairs: &[[u64; 2]]) -> Vec<Option<u64>> {
    let padded = pairs.iter().cycle().take(pairs.len().next_multiple_of(shape.lanes));
    let result = row.result(shape);
    let mut text = format!("spirv.func @f(%out: !spirv.ptr<{result}, Function>) \"None\" {{\n");
    for (n, pairs) in Vec::from_iter(padded).chunks(shape.lanes).enumerate() {
        let (x, y) = (format!("x{n}"), format!("y{n}"));
        text += &shape.constant(&x, pairs.iter().map(|pair| pair[0]));
        text += &shape.constant(&y, pairs.iter().map(|pair| pair[1]));
        text += &row.text(shape, &format!("r{n}"), [&x, &y]);
        text += &format!("spirv.Store \"Function\" %out, %r{n} : {result}\n");
    }
    let Unit { ir, root } = &canonicalized(&(text + "spirv.Return }"));
    let stored = root.walk(ir).filter_map(|op| Some(op.get::<Store>(ir)?.value(ir)));
    let lanes = stored.flat_map(|value| {
        (0..shape.lanes as u64).map(move |index| lanes::lane(ir, value.constant(ir)?, index))
    });
    lanes.take(pairs.len()).collect()
}

/// Checks one op against the reference, and returns the lanes that can be executed, as folded.
fn check_against_reference(shape: Shape, row: &Row) -> (Vec<[u64; 2]>, Vec<u64>) {
    let (defined, undefined): (Vec<_>, Vec<_>) =
        shape.pairs().into_iter().partition(|&pair| row.compute(shape, pair).is_some());

    // One undefined lane is enough to keep the op.
    for &pair in &undefined {
        let mut pairs = defined[defined.len() - shape.lanes..].to_vec();
        pairs[shape.lanes / 2] = pair;
        assert_eq!(fold(shape, row, &pairs)[0], None, "{row} of {pair:#x?} : {shape}");
    }

    let folded = fold(shape, row, &defined);
    assert_eq!(folded.len(), defined.len());
    for (&pair, &folded) in defined.iter().zip(&folded) {
        assert_eq!(folded, row.compute(shape, pair), "{row} of {pair:x?} : {shape}");
    }
    let lanes = defined.into_iter().zip(folded.into_iter().flatten());
    lanes.filter(|&(pair, _)| row.is_executable(shape, pair)).unzip()
}

fn check(kind: Kind) {
    for shape in Shape::all(kind) {
        let (mut cases, mut folded) = (Vec::new(), Vec::new());
        for row in Row::all(shape) {
            let (operands, results) = check_against_reference(shape, row);
            if !operands.is_empty() {
                let (name, body) = (row.to_string(), row.text(shape, "r", ["x", "y"]));
                cases.push(Case { name, body, result: row.result(shape), operands });
                folded.push(results);
            }
        }
        for ((case, folded), executed) in cases.iter().zip(folded).zip(execute(shape, &cases, read))
        {
            for ((pair, folded), executed) in case.operands.iter().zip(folded).zip(executed) {
                assert_eq!(folded, executed, "{} of {pair:x?} : {shape}", case.name);
            }
        }
    }
}

#[test]
fn booleans() {
    check(Kind::Bool);
}

#[test]
fn signless_integers() {
    check(Kind::Signless);
}

#[test]
fn signed_integers() {
    check(Kind::Signed);
}

#[test]
fn unsigned_integers() {
    check(Kind::Unsigned);
}
