//! A map file's conventions, voxel and agent sizes.

use navbake_core::text::quote;
use navbake_core::toml_file::Value;
use navbake_core::{Error, Result, Settings, Up};

use super::keys;

/// The settings for each agent size, with its name. There is at least one.
pub(super) fn read(top: Value) -> Result<Vec<(Option<String>, Settings)>> {
    let mut shared = Settings::default();
    shared.up = top.optional("up", up)?.unwrap_or(shared.up);
    shared.flip_winding =
        top.optional("flip_winding", Value::truth)?.unwrap_or(shared.flip_winding);
    set_numbers(top, &mut shared)?;
    if let Some(voxel) = top.get("voxel") {
        set_numbers(voxel.table(&keys::VOXEL)?, &mut shared)?;
    }
    if let Some(agent) = top.get("agent").filter(|agent| !agent.is_list()) {
        set_numbers(agent.table(&keys::AGENT)?, &mut shared)?;
    }

    let tables = agent_tables(top)?;
    let mut agents: Vec<(Option<String>, Settings)> = Vec::new();
    for (name, table) in &tables {
        match name {
            Some(name) => check_name(name, &agents).map_err(|cause| table.error(cause))?,
            None if tables.len() > 1 => {
                return Err(table.error("each of several agents needs a `name`"));
            }
            None => {}
        }
        let mut settings = shared.clone();
        set_numbers(*table, &mut settings)?;
        agents.push((name.clone(), settings));
    }
    if agents.is_empty() {
        agents.push((None, shared));
    }
    Ok(agents)
}

/// The `[[agent]]` and `[agents.NAME]` tables.
fn agent_tables(top: Value) -> Result<Vec<(Option<String>, Value)>> {
    let mut tables = Vec::new();
    for table in
        top.get("agent").filter(|agent| agent.is_list()).into_iter().flat_map(Value::entries)
    {
        tables.push((table.table(&keys::NAMED_AGENT)?.optional("name", Value::text)?, table));
    }
    if let Some(agents) = top.get("agents") {
        let misuse = |value: Value| {
            value.error(
                "write [agent] for one size, and [agents.NAME] or [[agent]] for each of several",
            )
        };
        for table in agents.members().map_err(|_| misuse(agents))? {
            if !table.is_table() {
                return Err(misuse(table));
            }
            tables.push((Some(table.key.to_owned()), table.table(&keys::AGENT)?));
        }
    }
    Ok(tables)
}

/// The name goes into a file's name, on systems that may not tell letter cases apart.
fn check_name(
    name: &str,
    earlier: &[(Option<String>, Settings)],
) -> std::result::Result<(), String> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
        return Err(format!("the agent's name {} must be letters, digits, - and _", quote(name)));
    }
    let mut names = earlier.iter().filter_map(|(name, _)| name.as_deref());
    if names.any(|other| other.to_lowercase() == name.to_lowercase()) {
        return Err(format!("another agent is also named {}", quote(name)));
    }
    Ok(())
}

fn up(value: Value) -> Result<Up> {
    match value.text().unwrap_or_default().as_str() {
        "y" | "Y" => Ok(Up::Y),
        "z" | "Z" => Ok(Up::Z),
        _ => Err(value.expected(r#""y" or "z""#)),
    }
}

/// Takes the numeric settings of a table whose keys have been checked.
fn set_numbers(table: Value, settings: &mut Settings) -> Result<()> {
    for member in table.members()? {
        let Some(setting) = settings.number_to_set(member.key) else { continue };
        *setting = member.number()?;
        // A fault that rests on other settings too waits for the bake, after the flags.
        if let Err(Error::Setting { name, cause }) = settings.check()
            && name.replace('-', "_") == member.key
        {
            return Err(member.error(format!("`{}`: {cause}", member.key)));
        }
    }
    Ok(())
}
