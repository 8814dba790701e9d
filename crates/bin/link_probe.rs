//! Built and run by `build.rs`. It uses what a faulty static link breaks: threads, unwinding and the user database.

fn main() {
    assert!(std::thread::spawn(|| std::panic::resume_unwind(Box::new(()))).join().is_err());
    std::hint::black_box(std::env::home_dir());
}
