//! Checking the links between pages.

use std::fs;
use std::path::{Component, Path, PathBuf};

use regex_lite::Regex;

use crate::Result;

/// A link from a page to a file of the project.
pub struct Link {
    /// The file, relative to the same folder as the page.
    pub file: PathBuf,
    /// The heading in it, as it is spelled after `#`.
    anchor: Option<String>,
}

/// The links of a page, apart from those to other sites. `page` is relative to `root`.
pub fn of_page(root: &Path, page: &Path) -> Result<Vec<Link>> {
    let text = prose(&root.join(page))?;
    let mut links = Vec::new();
    for found in Regex::new(r"\]\(([^)#\s]*)(?:#([^)\s]*))?\)")?.captures_iter(&text) {
        let file = match &found[1] {
            path if path.contains("://") => continue,
            "" => page.to_owned(),
            path => without_parents(&page.with_file_name(path)),
        };
        links.push(Link { file, anchor: found.get(2).map(|anchor| anchor.as_str().to_owned()) });
    }
    Ok(links)
}

/// Fails if a link of some pages leads to no file under `root`, or to no heading in that file.
pub fn check(root: &Path, pages: &[PathBuf]) -> Result {
    let mut dead = String::new();
    for page in pages {
        for Link { file, anchor } in of_page(root, page)? {
            let (from, to) = (page.display(), file.display());
            if !root.join(&file).is_file() {
                dead += &format!("\n{from}: there is no file {to}");
            } else if let Some(anchor) = anchor
                && !anchors(&root.join(&file))?.contains(&anchor)
            {
                dead += &format!("\n{from}: {to} has no heading #{anchor}");
            }
        }
    }
    if dead.is_empty() { Ok(()) } else { Err(format!("some links are dead:{dead}").into()) }
}

/// A page without its blocks of code.
fn prose(page: &Path) -> Result<String> {
    let text = fs::read_to_string(page)?;
    Ok(Regex::new(r"(?ms)^```.*?^```$")?.replace_all(&text, "").into_owned())
}

/// The headings of a page, spelled as GitHub spells them in links.
fn anchors(page: &Path) -> Result<Vec<String>> {
    let mut anchors = Vec::new();
    for heading in prose(page)?.lines().filter(|line| line.starts_with('#')) {
        let mut anchor = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        anchor.retain(|letter| letter.is_alphanumeric() || letter == '-' || letter == '_');
        anchors.push(anchor);
    }
    Ok(anchors)
}

fn without_parents(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !plain.pop() {
            plain.push(component);
        }
    }
    plain
}

#[test]
fn a_missing_file_and_a_missing_heading_are_dead_links() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("docs")).unwrap();
    fs::write(root.path().join("top.md"), "# The `top`, again\n```\n# Code\n```\n").unwrap();
    let page = "[a](../top.md#the-top-again) [b](../top.md#code) [c](gone.md) [d](https://x.test)";
    fs::write(root.path().join("docs/page.md"), page).unwrap();

    let error = check(root.path(), &["docs/page.md".into()]).unwrap_err().to_string();
    let dead = Vec::from_iter(error.lines().skip(1));
    let no_heading = "docs/page.md: top.md has no heading #code";
    assert_eq!(dead, [no_heading, "docs/page.md: there is no file docs/gone.md"]);
}
