//! `navbake view`: a blob in the browser.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use navbake_view::{Error, Viewer};

use crate::files::open_blob;
use crate::terminal::{self, Out};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  navbake view keep.navb
  navbake view keep.navb --port 8080")]
pub struct Args {
    /// The blob. The page follows it when it is baked again
    blob: PathBuf,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn run(args: &Args, out: &mut Out) -> Result<()> {
    // For the advice that its errors carry.
    open_blob(&args.blob)?;
    let viewer = match Viewer::bind(&args.blob, args.port.unwrap_or(0)) {
        Err(error @ Error::Listen { .. }) => bail!("{error}; leave out --port to get a free one"),
        bound => bound.context(args.blob.display().to_string())?,
    };
    out.line(format!("http://{}/", viewer.address()));
    out.flush();
    terminal::note(format_args!(
        "Open that in a browser to see {}. Ctrl-C stops.",
        args.blob.display()
    ));
    viewer.serve()
}
