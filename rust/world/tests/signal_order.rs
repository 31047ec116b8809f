//! The order in which signals go out when their handlers cause more.

use leash_world::NodeId;
use leash_world::signal_order::SignalOrder;

#[derive(Default)]
struct Game {
    order: SignalOrder<u64>,
    sent: Vec<u64>,
    depth: usize,
    deepest: usize,
}

impl Game {
    fn flush(&mut self, handler: &dyn Fn(&mut Self, u64)) {
        while let Some(signal) = self.order.begin_next() {
            self.sent.push(signal);
            self.depth += 1;
            self.deepest = self.deepest.max(self.depth);
            handler(self, signal);
            self.depth -= 1;
            self.order.end();
        }
    }
}

#[test]
fn a_chain_is_sent_whole_and_in_order_in_bounded_depth() {
    fn ignite_next(game: &mut Game, signal: u64) {
        if signal < 99_999 {
            game.order.push(NodeId(signal + 1), signal + 1);
            game.flush(&ignite_next);
        }
    }
    let mut game = Game::default();
    game.order.push(NodeId(0), 0);
    game.flush(&ignite_next);
    assert!(game.sent.into_iter().eq(0..100_000));
    assert_eq!(game.deepest, 48);
}

#[test]
fn in_a_burst_a_call_sends_its_own_signals_and_no_node_gets_its_own_out_of_order() {
    // Each of 1,000 nodes has a signal waiting. Its handler causes one on another of them.
    fn call_on_another(game: &mut Game, signal: u64) {
        if signal < 500 {
            let other = signal + 500;
            game.order.push(NodeId(other), other + 1000);
            game.flush(&call_on_another);
            let place = |signal| game.sent.iter().position(|sent| *sent == signal).unwrap();
            assert!(place(other) < place(other + 1000));
        }
    }
    let mut game = Game::default();
    (0..1000).for_each(|node| game.order.push(NodeId(node), node));
    game.flush(&call_on_another);
    assert_eq!(game.sent.len(), 1500);
}
