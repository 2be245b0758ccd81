//! `navbake prune-cache`: keeps a tile cache from growing for ever.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::terminal::Out;
use crate::words::count;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  navbake prune-cache .navbake-cache --days 7")]
pub struct Args {
    /// The folder that `bake --cache` was given
    #[arg(value_name = "DIR")]
    cache: PathBuf,
    /// Keep the tiles that a bake has used in this many days; 0 empties the cache
    #[arg(long, default_value = "30", value_parser = days)]
    days: Duration,
}

fn days(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse::<f64>()? * 86_400.0)?)
}

pub fn run(args: &Args, out: &mut Out) -> Result<()> {
    let pruned = navbake_build::prune_cache(&args.cache, args.days)?;
    let files = |files, bytes| format!("{} ({})", count(files, "file"), count(bytes, "byte"));
    let removed = files(pruned.removed, pruned.removed_bytes);
    out.line(format_args!("removed {removed}, and kept {}", files(pruned.kept, pruned.kept_bytes)));
    Ok(())
}
