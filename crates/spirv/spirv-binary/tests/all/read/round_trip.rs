//! Writing and then reading loses nothing of random types, constants and decorations.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{parse, read, seeded, write};

/// A type, and a value of it.
#[derive(Clone, Debug)]
struct Typed {
    ty: String,
    value: String,
}

fn scalars_and_vectors() -> impl Strategy<Value = Typed> {
    let types = [("i1", 1), ("i8", 8), ("si8", 7), ("i16", 16), ("i32", 32), ("si32", 31)];
    let wider = [("i64", 64), ("si64", 63), ("f16", 16), ("bf16", 16), ("f32", 32), ("f64", 64)];
    (select([types, wider].concat()), vec(any::<u64>(), 1..5)).prop_map(|((ty, width), lanes)| {
        let literal = |bits: u64| match ty.as_bytes()[0] {
            b's' => (bits as i64 >> (63 - width)).to_string(),
            _ if width == 1 => (bits % 2 == 1).to_string(),
            _ => format!("{:#x}", bits >> (64 - width)),
        };
        match &Vec::from_iter(lanes.into_iter().map(literal))[..] {
            [only] if width == 1 => Typed { ty: ty.into(), value: only.clone() },
            [only] => Typed { ty: ty.into(), value: format!("{only} : {ty}") },
            lanes => {
                let ty = format!("vector<{}x{ty}>", lanes.len());
                Typed { value: format!("dense<[{}]> : {ty}", lanes.join(", ")), ty }
            }
        }
    })
}

fn typed() -> impl Strategy<Value = Typed> {
    scalars_and_vectors().prop_recursive(3, 12, 3, |inner| {
        let array = (inner.clone(), 1..4usize, select(&["", ", stride=64"][..])).prop_map(
            |(Typed { ty, value }, len, stride)| Typed {
                ty: format!("!spirv.array<{len} x {ty}{stride}>"),
                value: format!("[{}]", vec![value; len].join(", ")),
            },
        );
        let decoration = select(&["", ", NonWritable", ", MatrixStride=16, ColMajor"][..]);
        let structure = vec((inner, decoration), 1..4).prop_map(|members| {
            let each = (0..).step_by(512).zip(&members);
            let types =
                Vec::from_iter(each.map(|(at, (it, more))| format!("{} [{at}{more}]", it.ty)));
            let values = Vec::from_iter(members.into_iter().map(|member| member.0.value));
            let ty = format!("!spirv.struct<({})>", types.join(", "));
            Typed { ty, value: format!("[{}]", values.join(", ")) }
        });
        prop_oneof![array, structure]
    })
}

/// A variable and a function that uses it, with each constant just before its use.
fn members(number: usize, Typed { ty, value }: &Typed, options: &[&str; 3]) -> (String, String) {
    let [interface, access, decorations] = options;
    let own_type = if value.starts_with('[') { format!(": {ty}") } else { String::new() };
    let variable =
        format!("spirv.GlobalVariable @g{number} {interface} : !spirv.ptr<{ty}, Private>\n");
    let function = format!(
        "spirv.func @f{number}(%c: i1, %n: i32) -> {ty} \"Pure\" {{
           %p = spirv.mlir.addressof @g{number} : !spirv.ptr<{ty}, Private>
           %old = spirv.Load \"Private\" %p {access} : {ty}
           %sum = spirv.IAdd %n, %n {decorations} : i32
           %new = spirv.Constant {value} {own_type}
           spirv.BranchConditional %c [3, {number}], ^end(%new : {ty}), ^other
         ^other:
           spirv.Branch ^end(%old : {ty})
         ^end(%result: {ty}):
           spirv.ReturnValue %result : {ty}
         }}\n"
    );
    (variable, function)
}

fn options() -> impl Strategy<Value = [&'static str; 3]> {
    [
        select(&["", "bind(1, 2)", "built_in(\"WorkgroupId\")", "{location = 3 : i32, flat}"][..]),
        select(&["", "[\"Volatile\"]", "[\"Aligned\", 8]", "[\"None\"]"][..]),
        select(&["", "{no_signed_wrap}", "{no_unsigned_wrap, relaxed_precision}"][..]),
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn nothing_is_lost(all in vec((typed(), options()), 1..4)) {
        let each = all.iter().enumerate().map(|(at, (ty, options))| members(at, ty, options));
        let (variables, functions): (String, String) = each.unzip();
        let head = "spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []>";
        let program = parse(&format!("{head} {{ {variables} {functions} }}"));
        prop_assert_eq!(read(&write(&program)).unwrap().to_string(), program.to_string());
    }
}
