//! Steps a lone rope in its own records, which spares it the copies into and out of a batch.

use leash_core::solver::steady;
use leash_core::spans::Spans;

use super::batch::Batch;
use crate::host::Host;
use crate::ids::RopeId;
use crate::path::Tie;
use crate::rope::Rope;
use crate::world::World;

impl Batch {
    /// For a rope whose bodies nothing else acts on. It joins the batch only if this tick needs that.
    pub fn add_lone(&mut self, id: RopeId, world: &mut World, host: &mut dyn Host) {
        let rope = &mut world.ropes[id];
        if !is_single_leg(rope) || !steady::is_plain(&rope.state) {
            return self.add(id, world, host);
        }
        rope.leave_group();
        let bodies = &mut world.bodies;
        let mut read = |tie: &mut Tie| {
            let mut body = tie.body.map(|id| (id, &mut bodies[id]));
            let moves = body.as_mut().is_some_and(|(id, body)| self.renew(*id, body, host));
            let station = self.read_tie(tie, body.map(|(_, body)| &*body), moves.then_some(0), host);
            (station, tie.body.filter(|_| moves))
        };
        let [a, b] = &mut rope.path.ends;
        let (a, b) = (read(a), read(b));
        let (on_a, on_b) = match a.1.zip(b.1).and_then(|(a, b)| bodies.get_disjoint_mut([a, b])) {
            Some([a, b]) => (Some(a), Some(b)),
            None if a.1.is_some() => (a.1.map(|id| &mut bodies[id]), None),
            None => (None, b.1.map(|id| &mut bodies[id])),
        };
        let ends =
            [(&a.0, on_a.map(|body| &mut body.last.read)), (&b.0, on_b.map(|body| &mut body.last.read))];
        if steady::step(&mut rope.state, ends, self.pace.tick) {
            self.stepped += 1;
            a.1.inspect(|&body| self.put_out(body, world));
            b.1.inspect(|&body| self.put_out(body, world));
            return;
        }
        for (mut station, body) in [a, b] {
            station.body = body.map(|body| self.push_body(body, &mut bodies[body], host));
            self.data.stations.push(station);
        }
        self.data.add_rope(rope.state, self.data.stations.len() - 2);
        self.ropes.push(id);
    }
}

/// Whether it runs straight from one object to another, undivided, and only this peer solves it.
fn is_single_leg(rope: &Rope) -> bool {
    let path = &rope.path;
    path.is_straight()
        && path.spans.is_none()
        && !Spans::are_needed(&rope.state.settings)
        && rope.net.is_none()
}
