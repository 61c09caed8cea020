//! Runs a function's plan, and prints the buffers that it takes.

use std::fs;

use serde_json::Value as Json;

use crate::Result;
use crate::gpu::Gpu;
use crate::values::{Call, Number, Value, list, position, text};

pub fn run(path: &str, function: &str, arguments: &[String]) -> Result {
    let reflection: Json = serde_json::from_slice(&fs::read(path)?)?;
    let plan = list(&reflection["plans"]).iter().find(|plan| plan["function"] == function);
    let plan = plan.ok_or_else(|| format!("{path} has no plan for {function}"))?;
    let gpu = Gpu::open()?;
    let call = Call::new(&gpu, plan, arguments)?;

    let first = &plan["steps"][0];
    for step in list(&plan["steps"]) {
        if step["binary"] == first["binary"] {
            launch(&gpu, &call, step, path)?;
            continue;
        }
        // The files of a source with several modules are named `STEM.MODULE.reflect.json`.
        let stem = path.strip_suffix(&format!("{}.reflect.json", text(&first["module"])?));
        let stem = stem.ok_or("the file isn't named after its module")?;
        launch(&gpu, &call, step, &format!("{stem}{}.reflect.json", text(&step["module"])?))?;
    }

    for (parameter, value) in list(&plan["parameters"]).iter().zip(&call.parameters) {
        if let Value::Buffer { buffer, .. } = value {
            let number = Number::of(&parameter["element"])?;
            let shown = Vec::from_iter(gpu.read(buffer)?.into_iter().map(|word| number.show(word)));
            println!("{} = [{}]", parameter["name"].as_str().unwrap_or("_"), shown.join(", "));
        }
    }
    Ok(())
}

/// Runs a step with the binary whose reflection is at a path.
fn launch(gpu: &Gpu, call: &Call, step: &Json, path: &str) -> Result {
    let reflection: Json = serde_json::from_slice(&fs::read(path)?)?;
    let entry = list(&reflection["entry_points"]).iter().find(|it| it["name"] == step["kernel"]);
    let entry = entry.ok_or("the binary lacks a kernel of the plan")?;
    if !list(&entry["push_constants"]).is_empty() || !list(&entry["spec_constants"]).is_empty() {
        return Err("this host sets no push constants and no specialization constants".into());
    }
    let arguments = list(&step["arguments"]).iter().map(|value| call.evaluate(value));
    let arguments = arguments.collect::<Result<Vec<_>>>()?;

    let mut buffers = Vec::new();
    for binding in list(&entry["bindings"]) {
        let at = position(&binding["argument"])?;
        Number::of(&entry["arguments"][at]["element"])?;
        let buffer = match &arguments[at] {
            Value::Buffer { buffer, .. } => buffer.clone(),
            &Value::Scalar(number) => gpu.storage(&(number as u32).to_le_bytes()),
        };
        buffers.push((place(binding)?, buffer));
    }
    let uniforms = &entry["uniforms"];
    if !uniforms.is_null() {
        let mut words = vec![0; position(&uniforms["bytes"])? / 4];
        for member in list(&uniforms["members"]) {
            let argument = &arguments[position(&member["argument"])?];
            words[position(&member["offset"])? / 4] = part(argument, member)? as u32;
        }
        let buffer = gpu.buffer(bytemuck::cast_slice(&words), wgpu::BufferUsages::UNIFORM);
        buffers.push((place(uniforms)?, buffer));
    }

    let counts = call.integers(&step["grid"])?;
    let grid = [counts[0].try_into()?, counts[1].try_into()?, counts[2].try_into()?];
    let stem = path.strip_suffix(".reflect.json").ok_or("expected a .reflect.json file")?;
    gpu.launch(&fs::read(format!("{stem}.spv"))?, text(&step["kernel"])?, &buffers, grid);
    Ok(())
}

fn place(binding: &Json) -> Result<u32> {
    if binding["set"] != 0 {
        return Err("this host binds only set 0".into());
    }
    Ok(position(&binding["binding"])?.try_into()?)
}

/// The number of an argument that a member of the uniform buffer holds.
fn part(argument: &Value, member: &Json) -> Result<i64> {
    match text(&member["part"])? {
        "size" => Ok(argument.shape()[position(&member["dim"])?]),
        "stride" => Ok(argument.shape()[position(&member["dim"])? + 1..].iter().product()),
        "offset" => Ok(0),
        _ => argument.scalar(),
    }
}
