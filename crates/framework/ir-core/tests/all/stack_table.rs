//! The table for nested scopes, beside a plain list.

use gyre_ir_core::StackTable;

#[test]
fn it_finds_what_a_search_from_the_top_does() {
    let (mut table, mut list) = (StackTable::default(), Vec::new());
    let mut random = fastrand::Rng::with_seed(1);
    // Few hashes, so that different keys share one.
    let hash = |key: u32| u64::from(key % 301) * 0x0101_0101;
    for serial in 0..20_000 {
        let (key, height) = (random.u32(..1_000), random.usize(..=list.len()));
        let has_key = |item: &(u32, u32)| item.0 == key;
        let newest = list[height..].iter().rfind(|&item| has_key(item));
        assert_eq!(table.find_above(height, hash(key), has_key), newest);
        if random.u32(..500) == 0 {
            table.truncate(height);
            list.truncate(height);
        } else {
            table.push(hash(key), (key, serial));
            list.push((key, serial));
        }
    }
    assert!(table.items().eq(&list));
}

#[test]
fn a_search_skips_hidden_items_and_finds_all_others() {
    let mut table = StackTable::default();
    (0..20).for_each(|item| table.push(7, item));
    table.hide(7, |item| item % 5 != 2);
    let passed = std::cell::RefCell::new(Vec::new());
    table.find(7, |&item| {
        passed.borrow_mut().push(item);
        false
    });
    assert_eq!(passed.into_inner(), [17, 12, 7, 2]);
    table.truncate(10);
    assert_eq!(table.find(7, |item| item % 5 == 2), Some(&7));
}
