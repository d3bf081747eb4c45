mod painter;

fn main() {
    deskhand_worker::serve(async |job, system| {
        deskhand_office::run_with(&job, &*system, Some(&painter::Canvas::default())).await
    });
}
