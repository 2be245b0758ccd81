//! Pictures are decoded again, and read through their transforms.

use std::collections::HashSet;
use std::io::Cursor;
use std::path::Path;

use navbake_runtime::{Blob, Reach};
use navbake_view::{Ends, PictureFormat, RenderOptions, Style, Transform, render};

use crate::{AWKWARD, PLACINGS, PLAIN, bake_map_file, baked, chain};

const PATH: [u8; 4] = [0xe5, 0x32, 0x2d, 255];

fn options(change: impl FnOnce(&mut RenderOptions)) -> RenderOptions {
    let mut options = RenderOptions::default();
    (options.size, options.transparent) = (400, true);
    change(&mut options);
    options
}

struct Png {
    pixels: Vec<[u8; 4]>,
    transform: Transform,
}

impl Png {
    fn of(blob: &[u8], change: impl FnOnce(&mut RenderOptions)) -> Self {
        let picture =
            render(&Blob::new(blob).unwrap(), &options(change), PictureFormat::Png).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(picture.bytes)).read_info().unwrap();
        let (info, transform) = (reader.info(), picture.transform);
        assert_eq!(info.size(), (transform.width, transform.height));
        let text = &info.uncompressed_latin1_text[0];
        assert_eq!((&*text.keyword, &text.text), ("navbake:transform", &transform.to_json()));
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut data).unwrap();
        Self { pixels: data.as_chunks().0.to_vec(), transform }
    }

    fn at(&self, position: [f64; 3]) -> [u8; 4] {
        let [x, y] = self.transform.pixel(position).map(|part| part as usize);
        self.pixels[y * self.transform.width as usize + x]
    }

    fn has_ground(&self, position: [f64; 3]) -> bool {
        self.at(position)[3] == 255
    }
}

fn svg_texts(blob: &[u8], style: Style) -> Vec<String> {
    let options = options(|options| (options.style, options.size) = (style, 1400));
    let picture = render(&Blob::new(blob).unwrap(), &options, PictureFormat::Svg).unwrap();
    let svg = String::from_utf8(picture.bytes).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = |tag| {
        let elements = document.descendants().filter(move |node| node.has_tag_name(tag));
        elements.map(|node| node.text().unwrap_or_default().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(texts("metadata"), [picture.transform.to_json()]);
    texts("text")
}

#[test]
fn the_transform_finds_the_ground_wherever_the_level_is() {
    let plain = Png::of(&PLAIN.yard("x"), |_| ());
    for placing in PLACINGS {
        let png = Png::of(&placing.yard("x"), |_| ());
        for (x, z, ground) in
            [(59.0, 45.0, true), (60.5, 45.0, false), (75.0, 29.0, true), (75.0, 30.5, false)]
        {
            let position = placing.place([x, 0.0, z]);
            assert_eq!(png.has_ground(position), ground, "{placing:?} at {x}, {z}");
            // No placing mirrors the picture.
            let [here, there] = [png.transform.pixel(position), plain.transform.pixel([x, 0.0, z])];
            assert!(glam::DVec2::from(here).distance(there.into()) < 2.0, "{here:?} {there:?}");
        }
    }
}

#[test]
fn the_picture_of_the_keep_agrees_with_the_runtime() {
    let bytes =
        bake_map_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/keep.toml"));
    let png = Png::of(&bytes, |options| options.size = 700);
    let mesh = Blob::new(&bytes).unwrap().navmesh().unwrap();
    let within = |sideways| mesh.with_reach(Reach { sideways, up: 99.0, down: 99.0 }).unwrap();
    let ([min, max], mut random) = (mesh.bounds(), fastrand::Rng::with_seed(7));
    let mut seen = [0, 0];
    for _ in 0..20_000 {
        let at = [0, 1, 2].map(|axis| min[axis] + (max[axis] - min[axis]) * random.f32());
        let alpha = png.at(at.map(f64::from))[3];
        if within(0.0).locate(at).is_ok() {
            assert!(alpha > 0, "no ground is drawn at {at:?}");
            seen[0] += 1;
        } else if within(0.5).locate(at).is_err() {
            assert_eq!(alpha, 0, "ground is drawn at {at:?}");
            seen[1] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 1000), "{seen:?}");
}

#[test]
fn level_ground_is_one_colour_across_polygons_and_a_grid_picture_is_not() {
    let yard = PLAIN.yard("x");
    let colours = |style| {
        let png =
            Png::of(&yard, |options| (options.style, options.max_height) = (style, Some(3.0)));
        let points = (20..580)
            .flat_map(|x| (20..580).map(move |z| [x, 0, z].map(|it| f64::from(it) / 10.0)));
        points.map(|point| png.at(point)).collect::<HashSet<_>>().len()
    };
    assert_eq!(colours(Style::Map), 1);
    assert!(colours(Style::Grid) > 1);
}

#[test]
fn a_height_range_picks_a_storey() {
    let (yard, deck, open) = (PLAIN.yard("x"), [25.0, 6.0, 15.0], [10.0, 0.0, 15.0]);
    let all = Png::of(&yard, |_| ());
    let upper = Png::of(&yard, |options| options.min_height = Some(3.0));
    assert_ne!(all.at(deck), all.at(open));
    assert_eq!(upper.at(deck), all.at(deck));
    assert!(!upper.has_ground(open));
    assert_eq!(upper.transform, all.transform);
}

#[test]
fn a_floor_hides_the_walls_under_it() {
    let level = |size: f64, y| {
        crate::quad([[-size, y, -size], [-size, y, size], [size, y, size], [size, y, -size]])
    };
    let png = Png::of(&baked("roofed.obj", level(5.0, 0.0) + &level(15.0, 6.0), ""), |_| ());
    assert!((-100..100).all(|x| png.at([f64::from(x) / 10.0, 0.0, 0.0]) == png.at([0.0; 3])));
}

#[test]
fn slopes_that_face_the_top_left_are_lighter() {
    let side = |x0: f64, y0, x1, y1| {
        crate::quad([[x0, y0, 0.0], [x0, y0, 60.0], [x1, y1, 60.0], [x1, y1, 0.0]])
    };
    let png = Png::of(
        &baked("ridge.obj", side(0.0, 0.0, 30.0, 12.0) + &side(30.0, 12.0, 60.0, 0.0), ""),
        |_| (),
    );
    assert!(png.at([15.0, 0.0, 30.0])[1] > png.at([45.0, 0.0, 30.0])[1] + 20);
}

#[test]
fn styles_colour_by_what_they_name() {
    let (yard, swamp, open) = (PLAIN.yard("x"), [8.3, 0.0, 46.1], [50.3, 0.0, 50.1]);
    let [area, island] =
        [Style::Area, Style::Island].map(|style| Png::of(&yard, |options| options.style = style));
    let most = |png: &Png, [x, y, z]: [f64; 3]| {
        (0..4).map(|step| png.at([x + f64::from(step) / 2.0, y, z])).max()
    };
    assert_ne!(most(&area, swamp), most(&area, open));
    assert_eq!(most(&island, swamp), most(&island, open));
    // The legend's text is drawn with no font but our own.
    let panel =
        area.pixels.chunks(area.transform.width as usize).take(80).flat_map(|row| &row[440..]);
    assert!(panel.filter(|pixel| pixel[0] > 200).count() > 50);
}

#[test]
fn a_route_is_drawn_where_it_runs() {
    for placing in PLACINGS {
        let [from, middle, to] = [5.0, 40.0, 85.0].map(|x| placing.place([x, 0.0, 5.0]));
        let png =
            Png::of(&placing.yard("x"), |options| options.ends = Some(Ends::Positions(from, to)));
        assert_eq!(png.at(middle), PATH, "{placing:?}");
    }
    let png =
        Png::of(&chain(true), |options| options.ends = Some(Ends::Nodes("a".into(), "c".into())));
    assert_eq!([png.at([5.0, 0.0, 0.0]), png.at([10.0, 0.0, 4.0])], [PATH; 2]);
}

#[test]
fn a_grid_map_has_row_0_at_the_top() {
    let png = Png::of(
        &baked("corner.map", "type octile\nheight 2\nwidth 3\nmap\n...\n.@@\n", ""),
        |_| (),
    );
    assert!(png.has_ground([2.5, 0.0, 0.5]) && !png.has_ground([2.5, 0.0, 1.5]));
    assert!(png.transform.pixel([0.0; 3])[1] < png.transform.pixel([0.0, 0.0, 2.0])[1]);
}

#[test]
fn names_stay_text_in_svg() {
    let shown = "</text>&\" #\\u{ffff} é\\";
    let count = |texts: Vec<String>| texts.iter().filter(|text| *text == shown).count();
    // The area, the link's kind and the gate in the legend, and the gate on the map.
    assert_eq!(count(svg_texts(&PLAIN.yard(AWKWARD), Style::Area)), 4);
    assert_eq!(count(svg_texts(&chain(true), Style::Map)), 1);
    assert!(svg_texts(&PLAIN.yard(AWKWARD), Style::Map).is_empty());
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let (yard, placed, unplaced) = (PLAIN.yard("x"), chain(true), chain(false));
    let between = |from, to| options(|it| it.ends = Some(Ends::Positions(from, to)));
    let cases = [
        (&yard, options(|it| it.size = 8193), "from 16 to 8192 pixels"),
        (&yard, options(|it| it.min_height = Some(50.0)), "runs from 0.00 to 6.00"),
        (&yard, options(|it| it.max_height = Some(f64::NAN)), "no ground lies"),
        (
            &yard,
            between([5.0, 0.0, 5.0], [500.0, 0.0, 5.0]),
            "the goal 500,0,5: the position is off",
        ),
        (&yard, between([25.0, 6.0, 15.0], [5.0, 0.0, 5.0]), "there is no route"),
        (&unplaced, options(|_| ()), "node \"c\" has no position"),
        (&placed, options(|it| it.style = Style::Area), "a route graph has no ground"),
        (&placed, options(|it| it.ends = Some(Ends::Nodes("a".into(), "z".into()))), "node \"z\""),
    ];
    for (blob, options, expected) in cases {
        let error = render(&Blob::new(blob).unwrap(), &options, PictureFormat::Png).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}
