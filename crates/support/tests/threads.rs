//! Work that is shared among threads.

use terrace_support::threads;

#[test]
fn results_keep_the_order_of_the_items() {
    for count in [0, 1, 2, 129, 10_000] {
        let doubled: Vec<_> = (0..count).map(|item| 2 * item).collect();
        for parallel in [false, true] {
            assert_eq!(threads::map(parallel, (0..count).collect(), |item| 2 * item), doubled);
        }
    }
}
