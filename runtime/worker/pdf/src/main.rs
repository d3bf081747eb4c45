fn main() {
    deskhand_worker::serve(async |job, system| deskhand_office_pdf::run(&job, &*system).await);
}
