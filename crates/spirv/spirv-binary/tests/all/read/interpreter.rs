//! Runs the one function of a binary that computes only with 32-bit integers.

use std::collections::HashMap;

use rspirv::spirv::Op;

/// How many values are observed before a program counts as endless.
const LIMIT: usize = 100;

/// The operand of each `OpBitCount`, and then the result. It fails on a use of an undefined value.
pub fn trace(bytes: &[u8], input: u32) -> Vec<u32> {
    let words = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
    let (mut code, mut rest) = (Vec::new(), &words[5..]);
    while let Some(head) = rest.first() {
        let words = rest.split_off(..(head >> 16) as usize).unwrap();
        code.push((Op::from_u32(head & 0xFFFF).unwrap(), &words[1..]));
    }
    let position = |label| code.iter().position(|it| *it == (Op::Label, &[label][..])).unwrap();

    // An undefined value is absent. A variable holds its value under its own id.
    let (mut values, mut on_entry) = (HashMap::<u32, u32>::new(), HashMap::new());
    let (mut next, mut labels, mut observed) = (0, [0; 2], Vec::new());
    while observed.len() < LIMIT {
        let (op, operands) = code[next];
        let value = |index: usize| values[&operands[index]];
        next += 1;
        let result = match op {
            Op::Constant => operands[2],
            Op::ConstantTrue => 1,
            Op::ConstantFalse => 0,
            Op::FunctionParameter => input,
            Op::Load => value(2),
            Op::IAdd => value(2).wrapping_add(value(3)),
            Op::IMul => value(2).wrapping_mul(value(3)),
            Op::ShiftRightLogical => value(2) >> value(3),
            Op::IEqual => (value(2) == value(3)).into(),
            Op::ULessThan => (value(2) < value(3)).into(),
            Op::LogicalNot => value(2) ^ 1,
            Op::Select => value(if value(2) == 1 { 3 } else { 4 }),
            Op::BitCount => observed.push_mut(value(2)).count_ones(),
            _ => {
                match op {
                    Op::Store => _ = values.insert(operands[0], value(1)),
                    Op::Label => (labels, on_entry) = ([labels[1], operands[0]], values.clone()),
                    Op::Phi => {
                        let pair = operands[2..].chunks(2).find(|pair| pair[1] == labels[0]);
                        values.remove(&operands[1]);
                        values.extend(on_entry.get(&pair.unwrap()[0]).map(|&it| (operands[1], it)));
                    }
                    Op::Branch => next = position(operands[0]),
                    Op::BranchConditional => next = position(operands[2 - value(0) as usize]),
                    Op::Switch => {
                        let case = operands[2..].chunks(2).find(|case| case[0] == value(0));
                        next = position(case.map_or(operands[1], |case| case[1]));
                    }
                    Op::ReturnValue => return [observed, vec![value(0)]].concat(),
                    Op::Variable | Op::SelectionMerge | Op::LoopMerge => {}
                    _ => assert_eq!(labels[1], 0, "{op:?} is executed"),
                }
                continue;
            }
        };
        values.insert(operands[1], result);
    }
    observed
}
