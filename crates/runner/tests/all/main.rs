//! Runs small modules on the CPU device.

mod guards;
mod kernels;

use std::sync::LazyLock;

use bytemuck::cast_slice_mut as bytes;
use gyre_runner::{
    Bindings, Buffer, Device, DeviceChoice, DeviceKind, Dispatch, Error, Limit, Malformed, Slot,
    devices,
};
use kernels::Assembler;
use pretty_assertions::assert_eq;
use rspirv::spirv::Capability;

static CPU: LazyLock<Device> =
    LazyLock::new(|| Device::open(DeviceChoice::Cpu).unwrap_or_else(|error| panic!("{error}")));

fn run(words: &[u32], groups: u32, buffers: &mut [&mut [u8]]) -> Result<(), Error> {
    CPU.kernel(words, "main")?.run(Dispatch::groups([groups, 1, 1]), buffers)
}

fn exceeded(result: Result<(), Error>) -> Limit {
    match result {
        Err(Error::LimitExceeded { limit, .. }) => limit,
        other => panic!("expected an exceeded limit, got {other:?}"),
    }
}

#[test]
fn opens_listed_devices() {
    let listed = devices().unwrap();
    let cpu = listed.iter().position(|device| device.kind == DeviceKind::Cpu).unwrap();
    assert_eq!(Device::open(DeviceChoice::Index(cpu)).unwrap().info(), CPU.info());
    let best = listed.iter().min_by_key(|device| device.kind).unwrap();
    assert_eq!(Device::open(DeviceChoice::Best).unwrap().info(), best);
    let beyond = DeviceChoice::Index(listed.len());
    assert_eq!(Device::open(beyond).err(), Some(Error::NoSuchDevice(beyond)));
}

#[test]
fn threads_share_a_kernel() {
    let kernel = &CPU.kernel(&kernels::add(4, &[]), "main").unwrap();
    std::thread::scope(|scope| {
        for thread in 0..4_u32 {
            scope.spawn(move || {
                let (mut step, mut sum) = ([thread, 1], [0_u32, 100]);
                for _ in 0..10 {
                    let buffers = &mut [bytes(&mut step), bytes(&mut sum)];
                    kernel.run(Dispatch::groups([2, 1, 1]), buffers).unwrap();
                }
                assert_eq!((step, sum), ([thread, 1], [10 * thread, 110]));
            });
        }
    });
}

#[test]
fn narrow_and_wide_integers_are_enabled() {
    let narrow = kernels::add(1, &[Capability::Int8, Capability::StorageBuffer8BitAccess]);
    let mut sum = [1, 2, 255];
    run(&narrow, 3, &mut [&mut [10, 20, 30], &mut sum]).unwrap();
    assert_eq!(sum, [11, 22, 29]);

    let wide = kernels::add(8, &[Capability::Int64]);
    let mut sum = [u64::from(u32::MAX)];
    run(&wide, 1, &mut [bytes(&mut [1_u64]), bytes(&mut sum)]).unwrap();
    assert_eq!(sum, [1 << 32]);
}

#[test]
fn push_constants_reach_the_kernel() {
    let kernel = CPU.kernel(&kernels::fill(), "main").unwrap();
    assert_eq!(kernel.workgroup_size(), [4, 1, 1]);
    let dispatch = Dispatch::groups([1, 1, 1]);
    let mut out = [0_u32; 5];
    kernel.run(dispatch.push_constants(&7_u32.to_ne_bytes()), &mut [bytes(&mut out)]).unwrap();
    assert_eq!(out, [7, 7, 7, 7, 0]);
    let without = kernel.run(dispatch, &mut [bytes(&mut out)]);
    assert_eq!(without, Err(Error::PushConstantSize { expected: 4, given: 0 }));
}

#[test]
fn buffers_keep_their_length() {
    for length in [0, 1, 5] {
        let (mut measured, mut out) = (vec![0_u32; length], [u32::MAX]);
        run(&kernels::length(4), 1, &mut [bytes(&mut measured), bytes(&mut out)]).unwrap();
        assert_eq!(out, [length as u32]);
    }
    for (width, length) in [(1, 5), (2, 3), (2, 0)] {
        let (mut measured, mut out) = (vec![0; (width * length) as usize], [u32::MAX]);
        run(&kernels::length(width), 1, &mut [&mut measured, bytes(&mut out)]).unwrap();
        assert_eq!(out, [length]);
    }
}

#[test]
fn a_dispatch_may_have_no_groups_or_no_buffers() {
    let mut sum = [5; 4];
    run(&kernels::add(4, &[]), 0, &mut [&mut [1; 4], &mut sum]).unwrap();
    assert_eq!(sum, [5; 4]);
    assert_eq!(run(&kernels::scratch([4, 1, 1], 4), 1, &mut []), Ok(()));
}

#[test]
fn an_entry_point_needs_only_its_own_buffers() {
    let mut asm = Assembler::new();
    let [first, third, foreign] = [(0, 0), (0, 2), (1, 0)].map(|(s, b)| asm.buffer(s, b, 4));
    asm.add("double", 4, first, first);
    asm.add("skip", 4, first, third);
    asm.add("foreign", 4, first, foreign);
    let words = asm.finish();
    let run = |name, buffers: &mut [&mut [u8]]| {
        CPU.kernel(&words, name)?.run(Dispatch::groups([1, 1, 1]), buffers)
    };

    let missing = |set, binding| Err(Error::MissingBuffer(Slot { set, binding }));
    let [mut a, mut b, mut c] = [[3_u32], [4], [5]];
    run("double", &mut [bytes(&mut a)]).unwrap();
    run("skip", &mut [bytes(&mut a), bytes(&mut b), bytes(&mut c)]).unwrap();
    assert_eq!([a, b, c], [[6], [4], [11]]);
    assert_eq!(run("skip", &mut [bytes(&mut a)]), missing(0, 2));
    assert_eq!(run("foreign", &mut [bytes(&mut a)]), missing(1, 0));
    assert_eq!(
        run("main", &mut []).unwrap_err().to_string(),
        r#"no compute entry point is named "main"; the module has ["double", "skip", "foreign"]"#
    );
}

#[test]
fn shared_and_staged_buffers_work_in_any_set() {
    let mut asm = Assembler::new();
    let slots = [Slot { set: 0, binding: 3 }, Slot { set: 2, binding: 1 }];
    let [from, to] = slots.map(|slot| asm.buffer(slot.set, slot.binding, 4));
    asm.add("main", 4, from, to);
    let kernel = CPU.kernel(&asm.finish(), "main").unwrap();
    for allocate in [Buffer::new, Buffer::staged] {
        let mut bindings = Bindings::from(slots.map(|slot| (slot, allocate(&CPU, 4).unwrap())));
        bindings.get_mut(&slots[0]).unwrap()[0] = 5;
        for sum in [5, 10] {
            kernel.dispatch(Dispatch::groups([1, 1, 1]), &mut bindings).unwrap();
            assert_eq!(*bindings[&slots[1]], [sum, 0, 0, 0]);
        }
    }
}

#[test]
fn limits_are_checked() {
    let scratch = |size, words, groups| run(&kernels::scratch(size, words), groups, &mut []);
    assert_eq!(exceeded(scratch([1, 1 << 20, 1], 1, 1)), Limit::WorkgroupSize(1));
    assert_eq!(exceeded(scratch([128, 128, 1], 1, 1)), Limit::WorkgroupInvocations);
    assert_eq!(exceeded(scratch([1, 1, 1], 1 << 24, 1)), Limit::WorkgroupMemory);
    let kernel = CPU.kernel(&kernels::scratch([1, 1, 1], 1), "main").unwrap();
    let too_deep = kernel.run(Dispatch::groups([1, 1, u32::MAX]), &mut []);
    assert_eq!(exceeded(too_deep), Limit::GroupCount(2));
}

#[test]
fn unsupported_modules_are_refused() {
    let opencl = run(&kernels::add(4, &[Capability::Kernel]), 1, &mut []);
    assert_eq!(opencl, Err(Error::UnsupportedCapability(Capability::Kernel)));
    let unknown = run(&kernels::add(4, &[Capability::BFloat16TypeKHR]), 1, &mut []);
    assert_eq!(unknown, Err(Error::UnsupportedCapability(Capability::BFloat16TypeKHR)));
    let mut future = kernels::fill();
    future[1] = 0x0001_0900;
    assert!(matches!(run(&future, 1, &mut []), Err(Error::UnsupportedVersion { .. })));
}

#[test]
fn malformed_modules_are_refused() {
    let refusal = |words: &[u32]| match run(words, 1, &mut []) {
        Err(Error::Malformed(malformed)) => malformed,
        other => panic!("expected a malformed module, got {other:?}"),
    };
    let words = kernels::fill();
    assert_eq!(refusal(&words[..4]), Malformed::ShortHeader);
    assert_eq!(refusal(&words[1..]), Malformed::Magic(words[1]));
    assert_eq!(refusal(&words[..6]), Malformed::Instruction { offset: 5 });
    assert_eq!(refusal(&[&words[..5], &[0]].concat()), Malformed::Instruction { offset: 5 });
    assert_eq!(refusal(&kernels::scratch([0, 1, 1], 1)), Malformed::WorkgroupSize);
}
