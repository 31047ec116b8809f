//! A level's triangles, indexed as ropes come near them.
//!
//! Making one takes a single pass, which gathers neighbouring triangles into runs. A cell of the tree
//! over the runs is split when a query first enters it, and a run finds its edges when first asked. A
//! thread does the rest of a big mesh meanwhile. Answers are the same whoever did the work.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread::{self, JoinHandle};

use glam::{Vec3, Vec3A};

use super::triangle::{WELD, weld};
use super::{Bounds, Edge, Triangle};

/// The most triangles in a run.
const RUN: usize = 16;
/// Triangles from which a thread is worth starting.
const BIG: usize = 4096;

/// Three corners a triangle, clockwise from the front. They may stay in the engine's memory.
pub type Corners = Box<dyn AsRef<[[f32; 3]]> + Send + Sync>;

pub(super) struct Trimesh {
    index: Arc<Index>,
    indexer: Option<JoinHandle<()>>,
}

struct Index {
    corners: Corners,
    root: Cell,
    is_abandoned: AtomicBool,
}

/// A box in the corners' own 32 bits, which is quicker to make and to compare.
#[derive(Clone, Copy)]
struct Extent {
    min: Vec3A,
    max: Vec3A,
}

struct Run {
    extent: Extent,
    triangles: Range<u32>,
}

struct Cell {
    extent: Extent,
    content: Content,
}

type Split = Box<dyn FnOnce() -> Box<[Cell; 2]> + Send>;

enum Content {
    Run(Leaf),
    Halves(LazyLock<Box<[Cell; 2]>, Split>),
}

struct Leaf {
    triangles: Range<u32>,
    edges: OnceLock<Box<[Edge]>>,
}

impl Extent {
    fn of([a, b, c]: [Vec3A; 3]) -> Self {
        Self { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// Rounding keeps order, so boxes that overlap still do.
    fn round(bounds: &Bounds) -> Self {
        Self { min: bounds.min.as_vec3a(), max: bounds.max.as_vec3a() }
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }
}

impl Cell {
    fn over(mut runs: Vec<Run>) -> Self {
        let extent = runs.iter().fold(runs[0].extent, |extent, run| extent.union(run.extent));
        if let [run] = runs.as_slice() {
            let leaf = Leaf { triangles: run.triangles.clone(), edges: OnceLock::new() };
            return Self { extent, content: Content::Run(leaf) };
        }
        let split = move || {
            let (axis, middle) = ((extent.max - extent.min).max_position(), runs.len() / 2);
            let centre = |run: &Run| (run.extent.min + run.extent.max)[axis];
            runs.select_nth_unstable_by(middle, |a, b| centre(a).total_cmp(&centre(b)));
            let upper = runs.split_off(middle);
            Box::new([Self::over(runs), Self::over(upper)])
        };
        Self { extent, content: Content::Halves(LazyLock::new(Box::new(split))) }
    }

    fn leaves_in(
        &self,
        region: &Extent,
        visit: &mut impl FnMut(&Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match &self.content {
            _ if !self.extent.overlaps(region) => ControlFlow::Continue(()),
            Content::Run(leaf) => visit(leaf),
            Content::Halves(halves) => halves.iter().try_for_each(|half| half.leaves_in(region, visit)),
        }
    }
}

fn find_runs(triangles: &[[[f32; 3]; 3]]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (number, triangle) in (0..u32::MAX).zip(triangles) {
        let corners = [Vec3A::from(triangle[0]), Vec3A::from(triangle[1]), Vec3A::from(triangle[2])];
        if !(corners[0] + corners[1] + corners[2]).is_finite() {
            continue;
        }
        let extent = Extent::of(corners);
        match runs.last_mut() {
            Some(run)
                if run.triangles.end == number
                    && run.triangles.len() < RUN
                    && run.extent.overlaps(&extent) =>
            {
                (run.extent, run.triangles.end) = (run.extent.union(extent), number + 1);
            }
            _ => runs.push(Run { extent, triangles: number..number + 1 }),
        }
    }
    runs
}

fn triangles_of(corners: &Corners) -> &[[[f32; 3]; 3]] {
    (**corners).as_ref().as_chunks().0
}

/// None for one with no area.
fn widen(&[a, b, c]: &[[f32; 3]; 3]) -> Option<Triangle> {
    Some(Triangle([a, c, b].map(|corner| Vec3::from(corner).as_dvec3()))).filter(Triangle::has_area)
}

impl Index {
    fn triangles_in(&self, region: &Bounds, mut visit: impl FnMut(u32, &Triangle)) {
        let (region, triangles) = (Extent::round(region), triangles_of(&self.corners));
        let _ = self.root.leaves_in(&region, &mut |leaf| {
            for number in leaf.triangles.clone() {
                let corners = &triangles[number as usize];
                if Extent::of(corners.map(Vec3A::from)).overlaps(&region) {
                    widen(corners).inspect(|triangle| visit(number, triangle));
                }
            }
            ControlFlow::Continue(())
        });
    }

    fn edges_of<'a>(&self, leaf: &'a Leaf) -> &'a [Edge] {
        leaf.edges.get_or_init(|| self.find_edges(leaf))
    }

    /// An edge belongs to the first of the triangles that share it.
    fn find_edges(&self, leaf: &Leaf) -> Box<[Edge]> {
        let (mut edges, mut sharing, mut tips) = (Vec::new(), Vec::new(), Vec::new());
        for number in leaf.triangles.clone() {
            let triangle = widen(&triangles_of(&self.corners)[number as usize]);
            for (start, end) in triangle.iter().flat_map(Triangle::sides) {
                let ends = [weld(start), weld(end)];
                sharing.clear();
                self.triangles_in(&Bounds::at(start.midpoint(end)).grown(WELD), |other, triangle| {
                    sharing.extend(triangle.tip_over(ends).map(|tip| (other, tip)));
                });
                sharing.sort_unstable_by_key(|(other, _)| *other);
                if sharing.first().is_some_and(|(first, _)| *first == number) {
                    tips.clear();
                    tips.extend(sharing.iter().map(|(_, tip)| *tip));
                    edges.extend(Edge::between(start, end, &tips));
                }
            }
        }
        edges.into()
    }

    fn finish(&self) {
        let _ = self.root.leaves_in(&self.root.extent, &mut |leaf| {
            self.edges_of(leaf);
            if self.is_abandoned.load(Ordering::Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
    }
}

impl Trimesh {
    /// None when no triangle has an area.
    pub fn new(corners: Corners) -> Option<Self> {
        let triangles = triangles_of(&corners);
        triangles.iter().find_map(widen)?;
        let (is_big, runs) =
            (triangles.len() >= BIG, Some(find_runs(triangles)).filter(|runs| !runs.is_empty())?);
        let index = Arc::new(Index { corners, root: Cell::over(runs), is_abandoned: AtomicBool::new(false) });
        let shared = Arc::clone(&index);
        // Where there are no threads, queries do all the work.
        let start = || thread::Builder::new().name("Leash index".into()).spawn(move || shared.finish()).ok();
        Some(Self { index, indexer: is_big.then(start).flatten() })
    }

    pub fn bounds(&self) -> Bounds {
        let Extent { min, max } = self.index.root.extent;
        Bounds { min: min.as_dvec3(), max: max.as_dvec3() }
    }

    pub fn triangles_in(&self, region: &Bounds, mut visit: impl FnMut(&Triangle)) {
        self.index.triangles_in(region, |_, triangle| visit(triangle));
    }

    /// Stops when `visit` breaks.
    pub fn edges_in(
        &self,
        region: &Bounds,
        mut visit: impl FnMut(&Edge) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.index.root.leaves_in(&Extent::round(region), &mut |leaf| {
            self.index
                .edges_of(leaf)
                .iter()
                .filter(|edge| edge.bounds().overlaps(region))
                .try_for_each(&mut visit)
        })
    }
}

impl Drop for Trimesh {
    /// The thread must not outlive the library.
    fn drop(&mut self) {
        self.index.is_abandoned.store(true, Ordering::Relaxed);
        self.indexer.take().map(JoinHandle::join);
    }
}

impl std::fmt::Debug for Trimesh {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Trimesh").field(&self.bounds()).finish()
    }
}
