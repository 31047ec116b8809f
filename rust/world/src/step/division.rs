//! Hands the solver the spans of the ropes that need dividing, and takes them back.

use leash_core::spans::{CornerKind, SpanEvent, Spans};

use super::batch::Batch;
use crate::event::Event;
use crate::host::Host;
use crate::ids::{BodyId, NodeId};
use crate::release::GripRelease;
use crate::rope::Rope;
use crate::world::World;

impl Batch {
    pub(super) fn divide(&mut self, world: &mut World, host: &dyn Host) {
        for (index, &id) in self.ropes.iter().enumerate() {
            let (rope, stations) = (&world.ropes[id], self.data.ropes[index].stations.clone());
            let own = rope.state.settings.friction;
            let friction = |body: Option<BodyId>| {
                body.and_then(|body| world.bodies[body].settings.friction).unwrap_or(own)
            };
            if !needs_spans(rope, stations.len(), friction) {
                world.ropes[id].path.spans = None;
                continue;
            }
            let points: Vec<_> =
                self.data.stations[stations].iter().map(|station| station.position).collect();
            let (corners, mut layout) = (rope.corners(&points, friction), rope.layout());
            // Peers may have lent it some length.
            layout.length = self.data.ropes[index].state.settings.max_length;
            let peer = rope.net.as_ref().map(|net| (net.solve.me, net.solve.pulls_here()));
            let spans = world.ropes[id].path.spans.get_or_insert_with(|| Box::new(Spans::new(layout.length)));
            if let Some((me, pulls_here)) = peer {
                spans.share(|grip| host.peer_of(NodeId(grip)) != Some(me), pulls_here);
            }
            spans.divide(&mut self.data, index, &corners, layout, host.gravity(), self.pace.tick.dt);
        }
    }

    pub(super) fn rejoin(&mut self, world: &mut World) {
        for (index, &id) in self.ropes.iter().enumerate() {
            let rope = &mut world.ropes[id];
            let layout = rope.layout();
            if let Some(spans) = &mut rope.path.spans {
                spans.rejoin(&mut self.data, index, layout, self.pace.tick.dt, |event| {
                    self.span_events.push((id, event))
                });
            }
        }
    }

    /// A break is told with the ropes' own events.
    pub(super) fn announce_spans(&self, world: &mut World, host: &mut dyn Host) {
        for &(id, event) in &self.span_events {
            let Some(mut rope) = world.edit(id, host) else { continue };
            match event {
                SpanEvent::Blocked(grip) => rope.world.events.push_back(Event::Blocked(NodeId(grip))),
                SpanEvent::RanOut(CornerKind::Grip(grip)) => {
                    rope.release_grip(NodeId(grip), GripRelease::RanOut);
                    rope.rebind();
                }
                SpanEvent::RanOut(guide) => {
                    let is_first = rope.path.tie_kinds().next() == Some(guide);
                    rope.world.events.push_back(Event::LeftGuide { rope: id, is_first });
                }
                SpanEvent::BrokeAt(_) => {}
            }
        }
    }
}

fn needs_spans(rope: &Rope, corners: usize, friction: impl Fn(Option<BodyId>) -> f64) -> bool {
    let rubs = || {
        let mut bodies =
            rope.path.guides().iter().map(|guide| guide.body).chain(rope.path.wrapped_bodies().map(Some));
        friction(None) > 0.0 || bodies.any(|body| friction(body) > 0.0)
    };
    let settings = &rope.state.settings;
    rope.path.hangs()
        || !settings.pushes()
            && (Spans::are_needed(settings) || corners > 2 && (rope.path.grips().next().is_some() || rubs()))
}
