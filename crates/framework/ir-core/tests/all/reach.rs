//! What functions reach through calls.

use gyre_ir_core::Name;
use gyre_ir_core::analysis::{Mention, Reach};

use crate::toy::context;

/// A depth-first search that remembers nothing.
fn search(bodies: &[(Name, Vec<Mention<u32>>)], from: Mention<u32>, seen: &mut Vec<Mention<u32>>) {
    if seen.contains(&from) {
        return;
    }
    seen.push(from);
    let body = bodies.iter().find(|(name, _)| from == Mention::Call(*name));
    body.into_iter().flat_map(|body| &body.1).for_each(|&next| search(bodies, next, seen));
}

#[test]
fn it_finds_what_a_search_finds_and_reads_each_function_once() {
    let cx = context();
    let names = Vec::from_iter((0..40).map(|n| cx.name(&format!("f{n}"))));
    for seed in 0..40 {
        let (mut random, is_recursive) = (fastrand::Rng::with_seed(seed), seed % 2 == 0);
        let mut bodies = Vec::new();
        for (position, &name) in names.iter().enumerate() {
            let callees = if is_recursive { &names } else { &names[position + 1..] };
            let mention = |_| match random.choice(callees) {
                Some(&callee) if random.u8(..8) == 0 => Mention::Call(callee),
                _ => Mention::Item(random.u32(..300)),
            };
            bodies.push((name, Vec::from_iter((0..20).map(mention))));
        }
        let (mut reach, mut reads) = (Reach::default(), 0);
        for &name in &names {
            let mut found = reach.items(name, |name| {
                reads += 1;
                bodies.iter().find(|body| body.0 == name).unwrap().1.clone()
            });
            let mut seen = Vec::new();
            search(&bodies, Mention::Call(name), &mut seen);
            let mut wanted = Vec::from_iter(seen.into_iter().filter_map(|it| match it {
                Mention::Item(item) => Some(item),
                Mention::Call(_) => None,
            }));
            if is_recursive {
                found.sort_unstable();
                wanted.sort_unstable();
            }
            assert_eq!(found, wanted, "seed {seed}");
        }
        assert_eq!(reads, names.len());
    }
}
