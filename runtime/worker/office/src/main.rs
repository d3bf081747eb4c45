fn main() {
    deskhand_worker::serve(async |job, system| deskhand_office::run(&job, &*system).await);
}
