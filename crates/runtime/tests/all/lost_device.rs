//! A device that its driver gives up on.

use std::env;
use std::process::Command;

use gyre_runner::Error::DeviceLost;
use gyre_runtime::{Array, Error};

use crate::device::{call, open, read};

/// Mesa declares a device lost when a wait takes so many milliseconds. It reads this only once.
const TIME_LIMIT: &str = "MESA_VK_MAX_TIMEOUT";

/// With a large `%n`, its one dispatch outlasts the test. Mesa 26 then stays in the first
/// workgroup's loops, and so never looks at the descriptors that are freed after the loss.
const SQUARES: &str = "func.func @main(%n: index, %seed: memref<i32>, %out: memref<i32>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %trips = arith.constant 60000 : index
      %rounds = arith.muli %n, %n : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %c1)
          threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
        %first = memref.load %seed[] : memref<i32>
        %last = scf.for %round = %c0 to %rounds step %c1 iter_args(%start = %first) -> i32 {
          %end = scf.for %trip = %c0 to %trips step %c1 iter_args(%x = %start) -> i32 {
            %square = arith.muli %x, %x : i32
            scf.yield %square : i32
          }
          scf.yield %end : i32
        }
        memref.store %last, %out[] : memref<i32>
        gpu.terminator
      }
      return
    }";

#[test]
fn a_lost_device_is_an_error_and_can_be_opened_again() {
    if env::var_os(TIME_LIMIT).is_none() {
        let mut again = Command::new(env::current_exe().unwrap());
        let ended = again.arg("lost_device").env(TIME_LIMIT, "5000").output().unwrap();
        let printed = String::from_utf8_lossy(&ended.stdout);
        return assert!(ended.status.success() && printed.contains(" 1 passed"), "{ended:?}");
    }
    let program = read(SQUARES);
    let number = |value: i32| Array::new(&[value], &[]);
    let (device, seed, out) = (open(), number(-1), number(0));
    let square = program.load("main", &device).unwrap();
    let is_loss = |result| matches!(result, Err(Error::Device { cause: DeviceLost, .. }));

    let bystander = number(0);
    call(&square, &[1_i64.into(), (&seed).into(), (&bystander).into()]).unwrap();
    assert!(!device.is_lost());
    assert!(is_loss(call(&square, &[4096_i64.into(), (&seed).into(), (&out).into()])));
    assert!(device.is_lost());
    assert_eq!(out.to_vec::<i32>(), Err(Error::Lost));
    assert_eq!(bystander.to_vec::<i32>(), Err(Error::Lost));
    assert!(is_loss(call(&square, &[1_i64.into(), number(1).into(), number(0).into()])));

    // What the kernel has only read is still on the host.
    let (reopened, out) = (program.load("main", &open()).unwrap(), number(0));
    call(&reopened, &[1_i64.into(), seed.into(), (&out).into()]).unwrap();
    assert_eq!(out.to_vec::<i32>(), Ok(vec![1]));
    // Unlike a device that is truly lost, this one goes on with its kernel.
    std::mem::forget(square);
}
