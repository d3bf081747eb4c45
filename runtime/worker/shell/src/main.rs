fn main() {
    deskhand_worker::serve(async |job, system| deskhand_shell::run(&job, system).await);
}
