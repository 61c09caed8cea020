//! `gyre run` and `gyre devices`.

use bytemuck::{Pod, cast_slice};
use pretty_assertions::assert_eq;

use crate::command::{Folder, Outcome, command, gyre, kernel, outcome};

/// A file as NumPy saves it.
pub fn npy<T: Pod>(dtype: &str, is_fortran: bool, shape: &str, items: &[T]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), cast_slice(items)].concat()
}

/// The type, the shape and the items of a file.
pub fn contents<T: npyz::Deserialize>(file: &[u8]) -> (String, Vec<u64>, Vec<T>) {
    let file = npyz::NpyFile::new(file).unwrap();
    assert_eq!(file.order(), npyz::Order::C);
    (file.dtype().descr(), file.shape().to_vec(), file.into_vec().unwrap())
}

fn run(folder: &Folder, text: &str, line: &str) -> Outcome {
    folder.write("k.mlir", text);
    folder.gyre(&format!("run k.mlir --device cpu {line}"))
}

/// Runs a kernel in which each thread copies element `at` of `%from` to `%to`.
fn copy(folder: &Folder, [from, to]: [&str; 2], at: &str, line: &str) -> Outcome {
    let body = format!(
        "%j = gpu.block_id y
        %v = memref.load %from[{at}] : memref<{from}>
        memref.store %v, %to[{at}] : memref<{to}>"
    );
    run(folder, &kernel("k", &format!("%from: memref<{from}>, %to: memref<{to}>"), &body), line)
}

fn saxpy() -> String {
    let body = "%u = memref.load %x[%i] : memref<4xf32>
        %v = memref.load %y[%i] : memref<4xf32>
        %w = math.fma %a, %u, %v : f32
        memref.store %w, %y[%i] : memref<4xf32>";
    kernel("k", "%x: memref<4xf32>, %y: memref<4xf32>, %a: f32", body)
}

fn with_vectors() -> Folder {
    let folder = Folder::new();
    folder.write("a.npy", npy("<f4", false, "(4,)", &[1.0_f32, 2.0, 3.0, 4.0]));
    folder.write("b.npy", npy("<f4", false, "(4,)", &[10.0_f32; 4]));
    folder
}

#[test]
fn the_written_buffers_are_saved_or_printed() {
    let folder = with_vectors();
    assert_eq!(run(&folder, &saxpy(), "a.npy b.npy 2.5 -o out/").text(), "");
    assert_eq!(folder.list("out"), ["b.npy"]);
    let expected = ("'<f4'".into(), vec![4], vec![12.5_f32, 15.0, 17.5, 20.0]);
    assert_eq!(contents(&folder.read("out/b.npy")), expected);
    for flags in ["", "--scalars push-constants", "--spec-constant 2"] {
        let printed = run(&folder, &saxpy(), &format!("a.npy zeros -0.5 {flags}")).text();
        assert_eq!(printed, "y = [-0.5, -1.0, -1.5, -2.0]\n");
    }
    folder.write("two.npy", npy("<f4", false, "()", &[2.5_f32]));
    run(&folder, &saxpy(), "[1,2,3,4] b.npy two.npy -o y.npy").text();
    assert_eq!(folder.read("y.npy"), folder.read("out/b.npy"));
}

#[test]
fn any_negative_number_is_an_argument() {
    for (number, first) in [("-1e-3", "-0.001"), ("-.5", "-0.5"), ("-inf", "-inf"), ("-2", "-2.0")]
    {
        let printed = run(&with_vectors(), &saxpy(), &format!("a.npy zeros {number} -g")).text();
        assert!(printed.starts_with(&format!("y = [{first}, ")), "{printed}");
    }
}

#[test]
fn a_negative_integer_may_be_hexadecimal() {
    let text = kernel("k", "%x: i32, %out: memref<i32>", "memref.store %x, %out[] : memref<i32>");
    assert_eq!(run(&Folder::new(), &text, "-0x1F zeros").text(), "out = -31\n");
}

#[test]
fn a_shape_beyond_any_index_is_refused() {
    let folder = Folder::new();
    folder.write("a.npy", npy("<i4", true, "(1099511627776, 1099511627776)", &[0]));
    let error = copy(&folder, ["?x?xi32"; 2], "%j, %i", "a.npy zeros:1x4").refusal();
    assert!(error.contains("32-bit index"), "{error}");
}

#[test]
fn each_repetition_starts_from_the_inputs() {
    let printed = run(&with_vectors(), &saxpy(), "a.npy b.npy 1 --repeat 3").text();
    assert!(printed.starts_with("y = [11.0, 12.0, 13.0, 14.0]\nmedian "), "{printed}");
    assert!(printed.contains(" in 3 runs on "), "{printed}");
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = with_vectors();
    let before = folder.read("b.npy");
    for output in [".", "a.npy", "new/../b.npy", "new/../"] {
        run(&folder, &saxpy(), &format!("a.npy b.npy 1 -o {output}")).refusal();
        assert_eq!(folder.read("b.npy"), before, "{output}");
    }
}

#[test]
fn files_of_the_same_name_stay_apart() {
    let folder = with_vectors();
    let body = "memref.store %a, %x[%i] : memref<4xf32>  memref.store %a, %y[%i] : memref<4xf32>";
    let text = kernel("k", "%x: memref<4xf32>, %y: memref<4xf32>, %a: f32", body);
    run(&folder, &text, "a.npy a.npy 1 -o out").text();
    assert_eq!(folder.list("out"), ["a.1.npy", "a.npy"]);
}

#[test]
fn byte_order_and_fortran_order_make_no_difference() {
    let folder = Folder::new();
    let (rows, columns) = ([1_i16, 2, 3, 4, 5, 6, 7, 800], [1_i16, 5, 2, 6, 3, 7, 4, 800]);
    for file in [
        npy("<i2", false, "(2, 4)", &rows),
        npy(">i2", false, "(2, 4)", &rows.map(i16::swap_bytes)),
        npy("<i2", true, "(2, 4)", &columns),
        npy(">u2", true, "(2, 4)", &columns.map(i16::swap_bytes)),
    ] {
        folder.write("a.npy", file);
        let printed = copy(&folder, ["2x4xi16"; 2], "%j, %i", "a.npy zeros --groups 1,2").text();
        assert_eq!(printed, "to = [[1, 2, 3, 4],\n      [5, 6, 7, 800]]\n");
    }
    let parts = [1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    folder.write("c.npy", npy(">c8", false, "(4,)", &parts.map(f32::to_be_bytes)));
    let printed = copy(&folder, ["4xcomplex<f32>"; 2], "%i", "c.npy zeros").text();
    assert!(printed.starts_with("to = [[1.0, 2.0],\n      [3.0, 4.0],"), "{printed}");
}

#[test]
fn an_array_has_the_shape_of_its_memref_in_any_layout() {
    let folder = Folder::new();
    folder.write("a.npy", npy("<i4", false, "(2, 4)", &[1, 2, 3, 4, 5, 6, 7, 8]));
    let types = [
        "?x?xi32",
        "?x4xi32",
        "2x4xi32, strided<[1, 3], offset: 5>",
        "?x?xi32, strided<[?, 2], offset: ?>",
        "2x4xi32, strided<[4, -1], offset: 3>",
    ];
    for pair in types.iter().zip(types.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]) {
        copy(&folder, pair, "%j, %i", "a.npy zeros:2x4 --groups 1,2 -o out/").text();
        let expected = ("'<i4'".into(), vec![2, 4], Vec::from_iter(1..=8));
        assert_eq!(contents(&folder.read("out/to.npy")), expected, "{pair:?}");
    }
    let folded = ["2x4xi32, strided<[0, 1]>", "2x4xi32"];
    assert!(copy(&folder, folded, "%j, %i", "a.npy zeros").refusal().contains("strides"));
}

#[test]
fn a_flat_array_is_all_the_memory_behind_static_strides() {
    let (folder, types) = (Folder::new(), ["4xi32", "4xi32, strided<[2], offset: 1>"]);
    let printed = copy(&folder, types, "%i", "[1,2,3,4] zeros:9").text();
    assert_eq!(printed, "to = [0, 1, 0, 2, 0, 3, 0, 4, 0]\n");
    assert!(copy(&folder, types, "%i", "[1,2,3,4] zeros:7").refusal().contains("(7), not (4)"));
}

#[test]
fn every_kind_of_element_comes_back() {
    let folder = Folder::new();
    for (element, numbers) in [
        ("i1", "true, false, false, true"),
        ("i4", "-8, 7, -1, 0"),
        ("i8", "-128, 127, 0, 1"),
        ("i64", "-9223372036854775808, 1, 2, 3"),
        ("index", "-1, 0, 1, 2147483647"),
        ("f16", "0.5, -0.0, inf, 65504.0"),
        ("bf16", "1.5, -2.0, NaN, 256.0"),
        ("f64", "0.1, 1e300, -inf, 0.0"),
        ("vector<3xi32>", "[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]"),
    ] {
        let (ty, list) = (format!("4x{element}"), format!("[{numbers}]").replace(' ', ""));
        let printed = copy(&folder, [&ty; 2].map(String::as_str), "%i", &format!("{list} zeros"));
        assert_eq!(printed.text().replace([' ', '\n'], ""), format!("to={list}"), "{element}");
    }
}

#[test]
fn narrow_and_wide_scalars_arrive_in_every_way() {
    for (ty, number) in [("i1", "true"), ("i4", "-3"), ("f16", "1.5"), ("f64", "0.1")] {
        let body = format!("memref.store %x, %out[] : memref<{ty}>");
        let text = kernel("k", &format!("%first: i8, %x: {ty}, %out: memref<{ty}>"), &body);
        for flags in ["", "--scalars push-constants", "--spec-constant 1"] {
            let printed = run(&Folder::new(), &text, &format!("1 {number} zeros {flags}")).text();
            assert_eq!(printed, format!("out = {number}\n"), "{ty} {flags}");
        }
    }
}

#[test]
fn a_uniform_buffer_is_bound_as_one() {
    let types = ["4xvector<2xi64>, 4", "4xvector<2xi64>"];
    let printed = copy(&Folder::new(), types, "%i", "[1,2,3,4,5,6,7,8] zeros").text();
    assert_eq!(printed.replace([' ', '\n'], ""), "to=[[1,2],[3,4],[5,6],[7,8]]");
}

#[test]
fn a_dynamic_size_is_exact_for_narrow_elements() {
    let body = "%c0 = arith.constant 0 : index
        %n = memref.dim %x, %c0 : memref<?xi8>
        memref.store %n, %size[] : memref<index>";
    let text = kernel("k", "%x: memref<?xi8>, %size: memref<index>", body);
    for flags in ["", "--target webgpu"] {
        let printed = run(&Folder::new(), &text, &format!("zeros:5 zeros {flags}")).text();
        assert_eq!(printed, "size = 5\n");
    }
    assert!(run(&Folder::new(), &text, "zeros:0 zeros").refusal().contains("is empty"));
}

#[test]
fn a_large_array_is_printed_at_its_edges() {
    let printed = copy(&Folder::new(), ["4xi32", "?xi32"], "%i", "[1,2,3,4] zeros:5000").text();
    assert_eq!(printed, "to = [1, 2, 3, ..., 0, 0, 0]  (-o DIR/ saves all of it)\n");
}

#[test]
fn wrong_arguments_are_named() {
    let folder = with_vectors();
    folder.write("doubles.npy", npy("<f8", false, "(4,)", &[0.0_f64; 4]));
    folder.write("square.npy", npy("<f4", false, "(2, 2)", &[0.0_f32; 4]));
    folder.write("short.npy", npy("<f4", false, "(4,)", &[0.0_f32; 3]));
    folder.write("objects.npy", npy("|O", false, "(4,)", &[0_u8]));
    let lines = [
        "a.npy b.npy",
        "doubles.npy square.npy a.npy",
        "2.5 absent.npy abc",
        "objects.npy k.mlir 1e39",
        "[1,2,3] [1,2,x,4] [1,2]",
        "short.npy zeros 1",
        "zeros:3 zeros:x 1",
        "a.npy b.npy 1 --kernel other",
    ];
    let errors = lines.map(|line| format!("{line}\n{}", run(&folder, &saxpy(), line).refusal()));
    // A driver may have its own things to say.
    let own = errors.iter().flat_map(|text| text.lines()).filter(|it| !it.contains("XDG_RUNTIME"));
    insta::assert_snapshot!(Vec::from_iter(own).join("\n"));
}

#[test]
fn a_kernel_is_chosen_by_name_and_may_bind_anywhere() {
    let fill = |module: &str, number: u32| {
        let argument = "%out: memref<4xi32> {spirv.interface_var_abi = \
            #spirv.interface_var_abi<(1, 7)>}";
        let body =
            format!("%c = arith.constant {number} : i32 memref.store %c, %out[%i] : memref<4xi32>");
        kernel(module, argument, &body)
    };
    let (folder, text) = (Folder::new(), fill("a", 1) + &fill("b", 2));
    assert!(run(&folder, &text, "zeros").refusal().contains("the file has a::main, b::main"));
    assert_eq!(run(&folder, &text, "zeros --kernel b::main").text(), "out = [2, 2, 2, 2]\n");
}

#[test]
fn a_module_of_spirv_takes_its_bindings_as_arguments() {
    let module = gyre(&["compile", "-", "--emit=mlir", "--scalars=push-constants"], saxpy()).text();
    let printed = run(&with_vectors(), &module, "a.npy b.npy 2").text();
    assert_eq!(printed, "main_arg_1 = [12.0, 14.0, 16.0, 18.0]\n");
}

#[test]
fn devices_are_listed_and_chosen() {
    let listed = gyre(&["devices"], "").text();
    let cpu = listed.lines().find(|line| line.contains(" (CPU")).unwrap();
    let (number, name) = cpu.split_once(": ").unwrap();
    let text = kernel("k", "", "");
    for device in [number, &name[1..6].to_uppercase()] {
        assert_eq!(gyre(&["run", "-", "--device", device], &text).text(), "");
    }
    for device in ["99", "no such device"] {
        assert!(gyre(&["run", "-", "--device", device], &text).refusal().contains("gyre devices"));
    }
}

#[test]
fn without_a_driver_it_says_what_to_install() {
    let nowhere = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|name| (name, "absent.json"));
    let error = outcome(command().arg("devices").envs(nowhere)).refusal();
    assert!(error.contains("mesa-vulkan-drivers"), "{error}");
}

#[test]
fn nested_brackets_have_a_shape() {
    let copied = |shape: &str, list: &str| {
        copy(&Folder::new(), [shape, "2x4xi32"], "%j, %i", &format!("{list} zeros --groups 1,2"))
    };
    for shape in ["2x4xi32", "?x?xi32"] {
        let printed = copied(shape, "[[1,2,3,4],[5,6,7,-0x8]]").text();
        assert_eq!(printed, "to = [[1, 2, 3, 4],\n      [5, 6, 7, -8]]\n");
    }
    let error = copied("2x4xi32", "[[1,2],[3,4],[5,6],[7,8]]").refusal();
    assert!(error.contains("has the shape (4, 2), not (2, 4)"), "{error}");
    for ragged in ["[[1],[2,3,4,5,6,7,8]]", "[1,2,3,4,[5,6,7,8]]", "[1,2,3,4][5,6,7,8]"] {
        assert!(copied("2x4xi32", ragged).refusal().contains("rows of different shapes"));
    }
}

#[test]
fn standard_output_takes_only_the_array() {
    let folder = with_vectors();
    run(&folder, &saxpy(), "a.npy b.npy 1 -o y.npy").text();
    let outcome = run(&folder, &saxpy(), "a.npy b.npy 1 -o - --repeat 2");
    assert_eq!(outcome.stdout, folder.read("y.npy"));
}

#[test]
fn an_index_must_fit_32_signed_bits() {
    let folder = Folder::new();
    folder.write("fits.npy", npy(">u4", false, "(4,)", &[0, 1, 255, i32::MAX].map(i32::to_be)));
    folder.write("beyond.npy", npy("<u4", false, "(4,)", &[0, 1, 1_u32 << 31, 2]));
    let copied = |array: &str| copy(&folder, ["4xindex"; 2], "%i", &format!("{array} zeros"));
    assert_eq!(copied("fits.npy").text(), "to = [0, 1, 255, 2147483647]\n");
    for array in ["beyond.npy", "[0,1,2147483648,2]"] {
        let error = copied(array).refusal();
        assert!(error.contains("has 2147483648, which is no index of 32 signed bits"), "{error}");
    }

    folder.write("scalar.npy", npy("<u4", false, "()", &[u32::MAX]));
    let body = "memref.store %n, %out[] : memref<index>";
    let text = kernel("k", "%n: index, %out: memref<index>", body);
    assert_eq!(run(&folder, &text, "-2147483648 zeros").text(), "out = -2147483648\n");
    for scalar in ["3000000000", "0xFFFFFFFF", "-2147483649", "scalar.npy"] {
        let error = run(&folder, &text, &format!("{scalar} zeros")).refusal();
        assert!(error.contains("is no index of 32 signed bits"), "{error}");
    }
}

#[test]
fn only_the_header_of_a_plain_array_is_parsed() {
    let folder = Folder::new();
    let refusal = |file: &[u8]| {
        folder.write("a.npy", file);
        copy(&folder, ["4xi32"; 2], "%i", "a.npy zeros").refusal()
    };
    for [open, close] in [["[", "]"], ["(", ")"], ["{", "}"]] {
        let nested = npy("<i4", false, &(open.repeat(30) + &close.repeat(30)), &[0; 4]);
        assert!(refusal(&nested).contains("is not a .npy file"));
    }
    assert!(refusal(b"\x93NUMPY\x02\x00\xFF\xFF\xFF\xFF{").contains("is not a .npy file"));
}

#[test]
fn webgpu_gets_its_sizes_from_a_uniform_buffer() {
    let body = "%two = arith.constant 2 : index
        %inside = arith.cmpi ult, %i, %two : index
        scf.if %inside {
          %size = memref.dim %m, %i : memref<?x?xindex>
          memref.store %size, %m[%i, %i] : memref<?x?xindex>
        }";
    let text = kernel("k", "%m: memref<?x?xindex>", body);
    let printed = run(&Folder::new(), &text, "--target webgpu [[0,0,0],[0,0,0]]").text();
    assert_eq!(String::from_iter(printed.split_whitespace()), "m=[[2,0,0],[0,3,0]]");
}
