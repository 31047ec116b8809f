//! One tick of the solver, on the scenes of its tests. Run with `cargo bench -p leash-core`.

#[path = "../tests/scenes/mod.rs"]
mod scenes;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use glam::DVec3;
use leash_core::rope::Settings;
use scenes::{Bench, cable, chain, net, orbiting_pairs};

const DT: f64 = 1.0 / 60.0;

fn solver(criterion: &mut Criterion) {
    let tilted = DVec3::new(0.1, -1.0, 0.0).normalize();
    let scenes: [(&str, Bench); 8] = [
        ("1000 default ropes", orbiting_pairs(1000, Settings::default())),
        ("10000 default ropes", orbiting_pairs(10_000, Settings::default())),
        ("1000 inextensible ropes", orbiting_pairs(1000, cable(0.0))),
        ("chain of 50", chain(50, 0.25, tilted, 1.0)),
        ("chain of 200", chain(200, 0.25, tilted, 1.0)),
        ("chain of 800", chain(800, 0.25, tilted, 1.0)),
        ("net of 10 by 10", net(10)),
        ("net of 20 by 20", net(20)),
    ];
    let mut group = criterion.benchmark_group("tick");
    group.sample_size(10);
    for (name, mut world) in scenes {
        group.throughput(Throughput::Elements(world.data.ropes.len() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| world.step(DT)));
    }
}

criterion_group!(benches, solver);
criterion_main!(benches);
