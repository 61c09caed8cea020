//! The inputs of each example, and its results computed in plain Rust.
//!
//! Outputs start with a value that no result has, so that a missing store shows.

use gyre_runtime::{Array, Function};
use gyre_tests::{Rng, assert_close, run};
use pretty_assertions::assert_eq;

/// The coordinates of a matrix, row by row.
fn grid(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

pub fn add(words: &[u32]) {
    let mut rng = Rng::new(0);
    let [mut a, mut b] = [100; 2].map(|n| rng.floats(n));
    let expected: Vec<_> = a.iter().zip(&b).map(|(a, b)| a + b).collect();

    let mut sum = vec![f32::NAN; 100];
    run(words, [2, 1, 1], &mut [&mut a, &mut b, &mut sum]);
    assert_eq!(sum, expected);
}

pub fn binary_search(words: &[u32]) {
    let mut rng = Rng::new(1);
    let mut table = rng.integers(1000, -900..900);
    table.sort_unstable();
    let mut queries = rng.integers(124, -1000..1000);
    queries.extend([i32::MIN, table[0], table[999], i32::MAX]);
    let position = |query| table.partition_point(|entry| entry < query) as i32;
    let expected: Vec<_> = queries.iter().map(position).collect();

    let mut positions = vec![-1_i32; 128];
    run(words, [128, 1, 1], &mut [&mut table, &mut queries, &mut positions]);
    assert_eq!(positions, expected);
}

pub fn conv2d(words: &[u32]) {
    const SIZE: usize = 16;
    let mut rng = Rng::new(2);
    let [mut image, mut filters, mut bias] = [3 * SIZE * SIZE, 4 * 27, 4].map(|n| rng.floats(n));
    let padded = |channel: usize, y: usize, x: usize| match (y, x) {
        (1..=SIZE, 1..=SIZE) => f64::from(image[(channel * SIZE + y - 1) * SIZE + x - 1]),
        _ => 0.0,
    };
    let mut expected = Vec::new();
    for (filter, &bias) in filters.chunks(27).zip(&bias) {
        expected.extend(grid(SIZE, SIZE).map(|(y, x)| {
            let window = (0..3).flat_map(|c| grid(3, 3).map(move |(i, j)| padded(c, y + i, x + j)));
            let sum: f64 = window.zip(filter).map(|(pixel, &w)| pixel * f64::from(w)).sum();
            (sum + f64::from(bias)).max(0.0)
        }));
    }

    let mut out = vec![f32::NAN; 4 * SIZE * SIZE];
    run(words, [2, 2, 4], &mut [&mut image, &mut filters, &mut bias, &mut out]);
    assert_close(&out, &expected, 1e-5);
}

pub fn launches(words: &[u32]) {
    let mut counters = Vec::from_iter(0..64);
    run(words, [1, 1, 1], &mut [&mut counters]);
    assert_eq!(counters, Vec::from_iter(1..=64_i32));
}

pub fn mandelbrot(words: &[u32]) {
    const ONE: i64 = 1 << 12;
    let steps = |(y, x): (usize, usize)| {
        let c = (x as i64 * ONE / 16 - 2 * ONE, y as i64 * ONE / 16 - ONE);
        let orbit = std::iter::successors(Some((0, 0)), |&(re, im): &(i64, i64)| {
            Some(((re * re - im * im).div_euclid(ONE) + c.0, (2 * re * im).div_euclid(ONE) + c.1))
        });
        orbit.take(100).take_while(|(re, im)| re * re + im * im <= 4 * ONE * ONE).count() as i32
    };
    let expected: Vec<_> = grid(32, 48).map(steps).collect();

    let mut out = vec![-1_i32; 32 * 48];
    run(words, [6, 4, 1], &mut [&mut out]);
    assert_eq!(out, expected);
}

pub fn matmul(words: &[u32]) {
    const M: usize = 32;
    const K: usize = 48;
    const N: usize = 24;
    let mut rng = Rng::new(3);
    let (mut a, mut b) = (rng.floats(M * K), rng.floats(K * N));
    let dot = |(i, j)| (0..K).map(|k| f64::from(a[i * K + k]) * f64::from(b[k * N + j])).sum();
    let expected: Vec<f64> = grid(M, N).map(dot).collect();

    let mut c = vec![f32::NAN; M * N];
    run(words, [3, 4, 1], &mut [&mut a, &mut b, &mut c]);
    assert_close(&c, &expected, 1e-5);
}

pub fn network(function: &Function) {
    let strokes: [fn((usize, usize)) -> bool; 4] =
        [|(y, _)| y == 1, |(_, x)| x == 2, |(y, x)| x == y, |(y, x)| x + y == 4];
    let pixels = strokes.iter().flat_map(|&is_set| grid(5, 5).map(is_set).map(f32::from));
    let images = Array::new(&Vec::from_iter(pixels), &[strokes.len(), 5, 5]);
    let results = function.call(&[images.into()], &mut Vec::new()).unwrap();

    // The right filter responds with 4, and the others with 0.
    let other = 1.0 / (4.0_f32.exp() + 2.0);
    let of_class = |class| [0, 1, 2].map(|it| if it == class { 1.0 - 2.0 * other } else { other });
    let probabilities = results[0].as_array().unwrap().to_vec::<f32>().unwrap();
    assert_close(&probabilities, &[0, 1, 2, 2].map(of_class).concat(), 1e-5);
}

pub fn reduction(words: &[u32]) {
    let mut x = Rng::new(4).integers(4096, -1000..1000);
    let share = |group| x.chunks(64).skip(group).step_by(4).flatten().sum();
    let expected: [i32; 4] = std::array::from_fn(share);

    let mut partials = [i32::MIN; 4];
    run(words, [4, 1, 1], &mut [&mut x, &mut partials]);
    assert_eq!(partials, expected);
}

pub fn saxpy(words: &[u32]) {
    let (alpha, n) = (2.5_f32, 937);
    let mut rng = Rng::new(5);
    let (mut x, mut y) = (rng.floats(1000), rng.floats(1000));
    let mut expected = y.clone();
    for (y, x) in expected.iter_mut().zip(&x).take(n) {
        *y += alpha * x;
    }

    run(words, [16, 1, 1], &mut [&mut [alpha], &mut [n as i32], &mut x, &mut y]);
    assert_close(&y, &expected, 1e-6);
}
