//! A tree of boxes, for finding those that touch another without trying them all.

use glam::DVec3;

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn around(points: &[DVec3]) -> Self {
        points.iter().fold(Self::EMPTY, |bounds, &point| bounds.union(&Self { min: point, max: point }))
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn center(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    /// The length of its diagonal.
    pub fn size(&self) -> f64 {
        (self.max - self.min).max(DVec3::ZERO).length()
    }

    /// Written out, because build scripts run it unoptimised, millions of times.
    fn touches(&self, other: &Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
            && self.min.z <= other.max.z
            && other.min.z <= self.max.z
    }
}

struct Branch {
    bounds: Bounds,
    /// Where the search goes on if it misses this branch. For a leaf that is the next branch.
    after: usize,
    /// The number of a leaf's box.
    leaf: Option<usize>,
}

/// Each branch is followed by its two halves.
pub struct BoxTree(Vec<Branch>);

impl BoxTree {
    pub fn new(boxes: &[Bounds]) -> Self {
        let mut tree = Self(Vec::with_capacity(2 * boxes.len()));
        let mut leaves: Vec<_> = boxes.iter().map(|bounds| bounds.center().to_array()).zip(0..).collect();
        if let Some(all) = boxes.iter().copied().reduce(|all, bounds| all.union(&bounds)) {
            tree.add(boxes, &mut leaves, (all.max - all.min).to_array());
        }
        tree
    }

    /// Adds a branch for `leaves`, which are centres with their numbers and spread over about `spread`.
    fn add(&mut self, boxes: &[Bounds], leaves: &mut [([f64; 3], usize)], mut spread: [f64; 3]) -> Bounds {
        let at = self.0.len();
        let first = leaves[0].1;
        self.0.push(Branch { bounds: boxes[first], after: at + 1, leaf: Some(first) });
        if leaves.len() > 1 {
            let axis = DVec3::from(spread).max_position();
            let middle = leaves.len() / 2;
            leaves.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            spread[axis] *= 0.5;
            let (low, high) = leaves.split_at_mut(middle);
            let bounds = self.add(boxes, low, spread).union(&self.add(boxes, high, spread));
            self.0[at] = Branch { bounds, after: self.0.len(), leaf: None };
        }
        self.0[at].bounds
    }

    /// The numbers of the boxes that touch `bounds`.
    pub fn touching(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let branches = self.0.as_slice();
        let mut at = 0;
        std::iter::from_fn(move || {
            while at < branches.len() {
                let branch = &branches[at];
                if !branch.bounds.touches(&bounds) {
                    at = branch.after;
                    continue;
                }
                at += 1;
                if branch.leaf.is_some() {
                    return branch.leaf;
                }
            }
            None
        })
    }
}

/// A limit on the pairs of boxes that a search looks at, since a heap of long triangles has a square number of them.
pub struct Effort(usize);

impl Effort {
    /// Enough for any ordinary mesh of this many triangles, where each touches a dozen or two.
    pub fn for_triangles(count: usize) -> Self {
        Self(200_000 + 100 * count)
    }

    /// Counts one pair, or fails if that is too many.
    pub fn spend(&mut self) -> Option<()> {
        self.0 = self.0.checked_sub(1)?;
        Some(())
    }
}

#[test]
fn a_tree_finds_just_the_boxes_that_touch() {
    let cube = |at: usize| {
        let min = DVec3::new((at * 7 % 10) as f64, (at * 3 % 11) as f64, (at % 4) as f64);
        Bounds { min, max: min + 1.0 + (at % 3) as f64 }
    };
    let boxes: Vec<_> = (0..100).map(cube).collect();
    let tree = BoxTree::new(&boxes);
    for bounds in &boxes {
        let mut found: Vec<_> = tree.touching(*bounds).collect();
        found.sort_unstable();
        assert_eq!(found, (0..100).filter(|&other| boxes[other].touches(bounds)).collect::<Vec<_>>());
    }
}
