//! Mends to the three drawing workers of @silurus/ooxml, for which it has no option. Each must match as often as it
//! says, so a new version stops the build until they are checked again. `office-render.test.mjs` tests their effect.

use anyhow::{Result, ensure};

use super::site::Files;

const WORKERS: &str = "assets/render-worker-";

/// The library loads these for a file's text, and leaves them out of the fonts of its charts.
const SCRIPTS: [&str; 6] = ["SC", "TC", "JP", "KR", "Thai", "Arabic"];

/// The library cuts a data label off at the edge of the plot, which hides that of the tallest column. Office does not.
const CLIP_WITH_LABEL: &str = "get clip(){const a=this.plot,b=this.rect,x=Math.min(a.x,b.x),y=Math.min(a.y,b.y);\
    return{x,y,w:Math.max(a.x+a.w,b.x+b.w)-x,h:Math.max(a.y+a.h,b.y+b.h)-y}}";

pub fn apply(files: &mut Files) -> Result<()> {
    // `t` adds the name under which the library has loaded a font.
    let scripts = SCRIPTS.map(|script| format!("${{t(`Noto Sans {script}`)}}")).join(", ");
    let patches = [
        (3, "(`Arial`)}, sans-serif`", format!("(`Arial`)}}, {scripts}, sans-serif`")),
        // A chart in a file that has no theme would get the browser's own font, and none of those.
        (3, "(e,t)??r;return i?", "(e,t)??r??`Calibri`;return i?".into()),
        (3, "Latin;return{fontFamily:n?", "Latin??`Calibri`;return{fontFamily:n?".into()),
        // In a document and a workbook, a script that only a chart has would get no font.
        (1, "for(let e of kX(t))c(e);", "{r.addText([JSON.stringify(t)]);for(let e of kX(t))c(e)}".into()),
        (
            1,
            "decline();else for(let t of e)this.",
            "decline();else for(let t of e)this.scripts.addText([t]),this.".into(),
        ),
        (3, "maxHeight:s.h,clip:s,", format!("maxHeight:s.h,plot:s,{CLIP_WITH_LABEL},")),
    ];
    for (expected, old, new) in patches {
        let mut found = 0;
        for (_, bytes) in files.iter_mut().filter(|(name, _)| name.starts_with(WORKERS)) {
            let pieces: Vec<&str> = str::from_utf8(bytes)?.split(old).collect();
            found += pieces.len() - 1;
            *bytes = pieces.join(&new).into_bytes();
        }
        ensure!(found == expected, "the workers of @silurus/ooxml have `{old}` {found} times, not {expected}");
    }
    Ok(())
}
