mod exit;
mod fork;
mod preemption;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod sandbox;
