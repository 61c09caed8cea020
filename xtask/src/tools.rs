//! What the tests need beyond Rust, and how to install it.

use std::process::Command;

use gyre_runner::DeviceKind;

use crate::Result;
use crate::process::{self, command_line, output_of};

struct Tool {
    name: &'static str,
    is_present: fn() -> bool,
    apt: &'static str,
    homebrew: &'static str,
}

const TOOLS: &[Tool] = &[
    Tool {
        name: "spirv-val",
        is_present: || output_of("spirv-val", "--version").is_some(),
        apt: "spirv-tools",
        homebrew: "spirv-tools",
    },
    Tool {
        name: "Mesa's CPU Vulkan driver",
        is_present: || {
            gyre_runner::devices().is_ok_and(|all| all.iter().any(|d| d.kind == DeviceKind::Cpu))
        },
        apt: "libvulkan1 mesa-vulkan-drivers",
        homebrew: "vulkan-loader mesa",
    },
];

/// Installs the tools that are missing, or fails with the command that would.
pub fn ensure_installed() -> Result {
    let missing = missing_tools();
    if missing.is_empty() {
        return Ok(());
    }
    let names = list(&missing);
    let Some(manager) = PackageManager::detect() else {
        let apt = script(&PackageManager::Apt.commands(&missing));
        return Err(format!(
            "the tests need {names}, and neither apt nor Homebrew is here; \
             run your system's equivalent of:\n    {apt}"
        )
        .into());
    };

    let mut commands = manager.commands(&missing);
    let script = script(&commands);
    eprintln!("Installing {names} with {}:\n    {script}", manager.name());
    commands
        .iter_mut()
        .try_for_each(process::run)
        .map_err(|error| format!("{error}\nthe tests need {names}; run:\n    {script}"))?;

    match missing_tools().as_slice() {
        [] => Ok(()),
        missing => Err(format!(
            "cannot find {} after installing; check PATH, the library path and VK_ICD_FILENAMES",
            list(missing)
        )
        .into()),
    }
}

fn missing_tools() -> Vec<&'static Tool> {
    TOOLS.iter().filter(|tool| !(tool.is_present)()).collect()
}

fn list(tools: &[&Tool]) -> String {
    tools.iter().map(|tool| tool.name).collect::<Vec<_>>().join(" and ")
}

fn script(commands: &[Command]) -> String {
    commands.iter().map(command_line).collect::<Vec<_>>().join(" && ")
}

#[derive(Clone, Copy)]
enum PackageManager {
    Apt,
    Homebrew,
}

impl PackageManager {
    fn detect() -> Option<Self> {
        [Self::Apt, Self::Homebrew]
            .into_iter()
            .find(|manager| output_of(manager.program(), "--version").is_some())
    }

    fn name(self) -> &'static str {
        match self {
            Self::Apt => "apt",
            Self::Homebrew => "Homebrew (untested)",
        }
    }

    fn program(self) -> &'static str {
        match self {
            Self::Apt => "apt-get",
            Self::Homebrew => "brew",
        }
    }

    fn commands(self, tools: &[&Tool]) -> Vec<Command> {
        match self {
            Self::Apt => {
                let [mut update, mut install] = [self.program(); 2].map(as_root);
                update.arg("update");
                install.args(["install", "--yes", "--no-install-recommends"]);
                install.args(tools.iter().flat_map(|tool| tool.apt.split(' ')));
                vec![update, install]
            }
            Self::Homebrew => {
                let mut install = Command::new(self.program());
                install.arg("install").args(tools.iter().flat_map(|tool| tool.homebrew.split(' ')));
                vec![install]
            }
        }
    }
}

fn as_root(program: &str) -> Command {
    if output_of("id", "-u").as_deref() == Some("0") {
        return Command::new(program);
    }
    let mut sudo = Command::new("sudo");
    sudo.arg(program);
    sudo
}
