//! Printing and then parsing loses nothing.

use std::collections::HashMap;

use gyre_ir_core::builtin::Module;
use gyre_ir_core::print::PrintOptions;
use gyre_ir_core::types::FunctionType;
use gyre_ir_core::{Block, Builder, InsertPoint, Ir, Loc, Op, Program, Type, Unit, Value};

use crate::random::Random;
use crate::toy::{Constant, Fork, Func, Jump, Mix, Return, Scope, context, read_in};

fn some_values(random: &mut Random, visible: &[Value]) -> Vec<Value> {
    random.list(visible.len().min(3), |random| random.pick(visible))
}

fn add_ops(random: &mut Random, builder: &mut Builder, visible: &mut Vec<Value>, depth: usize) {
    for _ in 0..random.below(6) {
        let op = match random.below(4) {
            0 => *Constant::create(builder, random.constant(builder)),
            1 if depth > 0 => {
                let scope = Scope::create(builder);
                let (body, types) = (scope.body(builder), random.list(2, |r| r.ty(builder, 1)));
                let block = builder.append_block(body, &types);
                let mut inner = [visible, block.args(builder)].concat();
                builder.with_point(InsertPoint::End(block), |builder| {
                    Mix::create(builder, &[], &[], &[]);
                    add_ops(random, builder, &mut inner, depth - 1);
                });
                *scope
            }
            _ => {
                let (left, right) = (some_values(random, visible), some_values(random, visible));
                let types = random.list(3, |random| random.ty(builder, 2));
                let (mix, tag) =
                    (Mix::create(builder, &left, &right, &types), random.attr(builder, 2));
                mix.set_tag(builder, Some(tag));
                *mix
            }
        };
        let others = Some(random.dictionary(builder, 2)).filter(|all| !all.entries().is_empty());
        let others = others.map(|others| builder.attr(others));
        builder.set_discardable(op, others);
        visible.extend(op.results(builder));
    }
}

/// Each block leads to the next and takes the function's arguments.
fn add_function(random: &mut Random, ir: &mut Ir, module: Block, name: &str) {
    let inputs = [vec![Type::I1], random.list(2, |random| random.ty(ir, 1))].concat();
    let (name, signature) =
        (ir.name(name), FunctionType { inputs: inputs.clone(), results: vec![] });
    let function =
        Func::create(&mut ir.builder(InsertPoint::End(module), Loc::UNKNOWN), name, signature);
    let body = function.body(ir);
    let blocks = Vec::from_iter((0..=random.below(4)).map(|_| ir.append_block(body, &inputs)));
    let mut visible = Vec::new();
    for (index, &block) in blocks.iter().enumerate() {
        let args = block.args(ir).to_vec();
        visible.extend(&args);
        let builder = &mut ir.builder(InsertPoint::End(block), Loc::UNKNOWN);
        add_ops(random, builder, &mut visible, 2);
        match blocks.get(index + 1) {
            None => _ = Return::create(builder, &[]),
            Some(&next) if index == 0 => _ = Jump::create(builder, next, &args),
            Some(&next) => _ = Fork::create(builder, args[0], next, &args, block, &args),
        }
    }
}

/// A line for each op, with everything about it. Handles of one context compare as their contents.
fn describe(Unit { ir, root }: &Unit) -> Vec<String> {
    let blocks_of = |op: Op| op.regions(ir).iter().flat_map(|region| region.blocks(ir));
    let defined = |op: Op| op.results(ir).chain(blocks_of(op).flat_map(|b| b.args(ir).to_vec()));
    let values: HashMap<Value, usize> = root.walk(ir).flat_map(defined).zip(0..).collect();
    let blocks: HashMap<Block, usize> = root.walk(ir).flat_map(blocks_of).zip(0..).collect();
    let line = |op: Op| {
        let operands = Vec::from_iter(op.operands(ir).iter().map(|value| values[value]));
        let edges = Vec::from_iter(op.edges(ir).iter().map(|e| (blocks[&e.target], e.args)));
        let types = Vec::from_iter(defined(op).map(|value| value.ty(ir)));
        let place = op.block(ir).map(|block| blocks[&block]);
        let attrs = (op.attrs(ir), op.discardable(ir));
        format!("{:?}", (op.kind(ir), place, operands, op.segments(ir), edges, types, attrs))
    };
    root.walk(ir).map(line).collect()
}

#[test]
fn random_programs_read_back_the_same() {
    for seed in 0..300 {
        let (cx, random) = (context(), &mut Random(seed));
        let mut ir = Ir::new(&cx);
        let module = Module::create_top(&mut ir, Loc::UNKNOWN);
        let body = module.body_block(&ir);
        ["f", "not bare"].iter().for_each(|name| add_function(random, &mut ir, body, name));
        let program = Program::from(Unit { ir, root: *module });
        let original = describe(&program.units()[0]);

        let local = PrintOptions { local_scope: true, ..PrintOptions::CUSTOM };
        for options in [PrintOptions::CUSTOM, PrintOptions::GENERIC, local] {
            let text = program.to_text(options);
            let again = read_in(&cx, &text).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            for (before, after) in original.iter().zip(describe(&again.units()[0])) {
                assert_eq!(*before, after, "seed {seed}:\n{text}");
            }
            assert_eq!(again.to_text(options), text, "seed {seed}");
        }
    }
}
