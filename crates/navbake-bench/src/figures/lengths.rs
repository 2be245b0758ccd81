//! How long paths are, against Detour's and against the true shortest.

use glam::Vec3;
use navbake_bench::{Detour, Result};
use navbake_runtime::{Navmesh, Path};

use super::{Pair, number, percentile, row, share};
use crate::Args;

pub fn compare(args: &Args, mesh: &Navmesh, detour: &mut Detour, pairs: &[Pair]) -> Result<()> {
    let mut path = Path::new();
    let mut measure = |[from, to]: Pair| -> Result<[f64; 3]> {
        mesh.find_path(from, to, &mut path)?;
        let plain = path.length();
        mesh.relax(&mut path, u32::MAX)?;
        let corners = detour.find_path(from, to).ok_or("Detour did not finish a query")?;
        let peer = corners.array_windows().map(|&[a, b]| Vec3::from(a).distance(b.into())).sum();
        Ok([plain, path.length(), peer].map(f64::from))
    };
    let lengths: Vec<[f64; 3]> = pairs.iter().map(|&pair| measure(pair)).collect::<Result<_>>()?;
    let [plain, relaxed, peer] =
        [0, 1, 2].map(|which| mean(lengths.iter().map(|lengths| lengths[which])));
    share("Mean length", plain, peer);
    share("Mean length, relaxed", relaxed, peer);

    #[cfg(feature = "polyanya")]
    if let Some(shortest) = beside_polyanya(args, mesh, pairs)? {
        excess("Polyanya's lengths", &lengths, &shortest);
    }
    if let Some(file) = &args.shortest {
        let (mut lengths, mut shortest) = (Vec::new(), Vec::new());
        for line in std::fs::read_to_string(file)?.lines() {
            let numbers: Vec<f32> =
                line.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?;
            let [x, z, to_x, to_z, length] = numbers[..] else {
                return Err(format!("not a query: {line}").into());
            };
            lengths.push(measure([[x, 0.0, z], [to_x, 0.0, to_z]])?);
            shortest.push(length.into());
        }
        excess("the file's lengths", &lengths, &shortest);
    }
    Ok(())
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

fn excess(over: &str, lengths: &[[f64; 3]], shortest: &[f64]) {
    let percent = |which: usize| {
        let excess = move |(lengths, &least): (&[f64; 3], &f64)| {
            if least > 0.0 { 100.0 * (lengths[which] / least - 1.0) } else { 0.0 }
        };
        lengths.iter().zip(shortest).map(excess)
    };
    row(&format!("Over {over}, mean %"), mean(percent(0)), &number(mean(percent(2))), "");
    row(
        &format!("Over {over}, 99th percentile %"),
        percentile(percent(0), 0.99),
        &number(percentile(percent(2), 0.99)),
        "",
    );
}

/// Prints the time beside Polyanya's and gives its lengths, which are the shortest, if the map is a `.mesh`.
#[cfg(feature = "polyanya")]
fn beside_polyanya(args: &Args, mesh: &Navmesh, pairs: &[Pair]) -> Result<Option<Vec<f64>>> {
    use super::{medians, nanoseconds, speed};

    if args.map.extension().is_none_or(|extension| extension != "mesh") {
        return Ok(None);
    }
    let mut peer =
        polyanya::Mesh::try_from(polyanya::PolyanyaFile::from_bytes(&std::fs::read(&args.map)?))?;
    peer.bake();
    let route = |&[from, to]: &Pair| {
        let [from, to] = [from, to].map(|[x, _, z]| polyanya::Coords::on_mesh([x, z].into()));
        peer.path(from, to).map(|path| f64::from(path.length))
    };
    let mut path = Path::new();
    let [theirs, ours] = medians(args.rounds, || {
        Ok([
            nanoseconds(pairs, route),
            nanoseconds(pairs, |&[from, to]| mesh.find_path(from, to, &mut path)),
        ])
    })?;
    speed("Two positions to corners against Polyanya, mean µs", ours / 1e3, theirs / 1e3);
    Ok(Some(
        pairs.iter().map(route).collect::<Option<_>>().ok_or("Polyanya did not finish a query")?,
    ))
}
