//! `declare`, `typeset`, `local`, `export`, `readonly` and `unset`.

use std::rc::Rc;

use crate::execute::{ARRAY_MARK, ExpandedElement};
use crate::interpreter::{Flow, Interpreter, Ran};
use crate::options::Flag;
use crate::syntax::{Parser, closing, is_name, name_length, print, split_reference};
use crate::variables::{
    self, ASSOCIATIVE, ATTRIBUTES, Attributes, DYNAMIC, EXPORTED, INDEXED, LOWER, NAMEREF, READONLY, UPPER, Value,
    Variable,
};

#[derive(Default)]
struct Request {
    on: Attributes,
    off: Attributes,
    /// The letters that are no attributes.
    letters: String,
    is_local: bool,
}

enum Content<'a> {
    Nothing,
    Text(&'a str),
    Elements(Vec<ExpandedElement>),
}

pub async fn declare(shell: &mut Interpreter, args: &[String]) -> Ran {
    if shell.speaker == "local" && shell.variables.function_scope == 0 {
        return shell.refuse("can only be used in a function");
    }
    let (request, operands) = parse(shell, args)?;
    let only_marks = matches!(shell.speaker, "export" | "readonly");
    if request.letters.contains(['f', 'F']) {
        return Ok(declare_functions(shell, &request, operands));
    }
    if operands.is_empty() {
        list(shell, &request);
        return Ok(0);
    }
    let mut status = 0;
    for operand in operands {
        if let Some((name, value)) = operand.split_once('=').filter(|_| only_marks && shell.has(Flag::XTRACE)) {
            shell.trace_assignment(name, false, value.trim_start_matches(ARRAY_MARK)).await?;
        }
        let declared = if request.letters.contains('p') && !only_marks {
            show(shell, operand)
        } else {
            declare_operand(shell, &request, operand).await
        };
        match declared {
            Err(Flow::Discard | Flow::Refused(_)) => status = 1,
            declared => declared?,
        }
    }
    Ok(status)
}

fn parse<'a>(shell: &mut Interpreter, mut args: &'a [String]) -> Ran<(Request, &'a [String])> {
    let (allowed, on) = match shell.speaker {
        "export" => ("aAfnp", EXPORTED),
        "readonly" => ("aAfp", READONLY),
        _ => ("aAfFgiIlnprtux", 0),
    };
    let mut request = Request { on, ..Request::default() };
    while let Some(option) = args.first().filter(|arg| arg.len() > 1 && arg.starts_with(['-', '+'])) {
        args = &args[1..];
        if option == "--" {
            break;
        }
        for letter in option[1..].chars() {
            match ATTRIBUTES.into_iter().find(|(known, _)| *known == letter) {
                _ if !allowed.contains(letter) => return Err(shell.misuse(format_args!("-{letter}: invalid option"))),
                Some(_) if letter == 'n' && on == EXPORTED => (request.on, request.off) = (0, EXPORTED),
                Some((_, attribute)) if option.starts_with('-') => request.on |= attribute,
                Some((_, attribute)) => request.off |= attribute,
                None => request.letters.push(letter),
            }
        }
    }
    request.is_local = on == 0 && shell.variables.function_scope > 0 && !request.letters.contains('g');
    Ok((request, args))
}

fn list(shell: &mut Interpreter, request: &Request) {
    let (all, is_local) = (shell.variables.clone(), shell.speaker == "local");
    if request.on == 0 && !is_local && !request.letters.contains('p') {
        return super::settings::list_everything(shell);
    }
    for (name, variable) in all.sorted().into_iter().filter(|(name, _)| is_name(name)) {
        if (request.on == 0 || variable.is(request.on)) && (!is_local || variable.scope == all.function_scope) {
            shell.print_line(variables::declaration(name, variable));
        }
    }
}

fn show(shell: &mut Interpreter, name: &str) -> Ran<()> {
    let special = || {
        let value = shell.special(name);
        let attributes = if matches!(value, Value::Array(_)) { INDEXED } else { 0 };
        DYNAMIC.contains(&name).then(|| Variable::new(value, attributes, 0))
    };
    let Some(variable) = shell.variables.get(name).cloned().or_else(special) else {
        return shell.refuse(format_args!("{name}: not found"));
    };
    shell.print_line(variables::declaration(name, &variable));
    Ok(())
}

fn declare_functions(shell: &mut Interpreter, request: &Request, operands: &[String]) -> i32 {
    let (mut status, is_listing) = (0, operands.is_empty());
    let names =
        if is_listing { shell.functions.keys().map(|name| name.to_string()).collect() } else { operands.to_vec() };
    for name in &names {
        let Some(function) = Rc::make_mut(&mut shell.functions).get_mut(name.as_str()) else {
            status = if matches!(shell.speaker, "export" | "readonly") {
                shell.object(format_args!("{name}: not a function"))
            } else {
                1
            };
            continue;
        };
        if !is_listing && request.on | request.off != 0 {
            function.is_exported = (function.is_exported || request.on & EXPORTED != 0) && request.off & EXPORTED == 0;
            function.is_readonly |= request.on & READONLY != 0;
            shell.variables.environment = None;
            continue;
        }
        let attributes =
            (Attributes::from(function.is_exported) * EXPORTED) | (Attributes::from(function.is_readonly) * READONLY);
        let (body, declaration) =
            (function.body.clone(), format!("declare -f{} {name}", variables::letters(attributes)));
        if request.on & !attributes != 0 {
            continue;
        }
        if request.letters.contains('F') {
            shell.print_line(if is_listing { &declaration } else { name });
        } else {
            shell.print_line(print::function(name, &body));
            if is_listing && attributes != 0 {
                shell.print_line(declaration);
            }
        }
    }
    status
}

async fn declare_operand(shell: &mut Interpreter, request: &Request, operand: &str) -> Ran<()> {
    if operand == "-" && shell.speaker == "local" {
        shell.inherited.local_options.get_or_insert(shell.options);
        return Ok(());
    }
    let (name, rest) = operand.split_at(name_length(operand));
    let end = rest.starts_with('[').then(|| closing(rest)).flatten();
    let (subscript, rest) = end.map_or((None, rest), |end| (Some(&rest[1..end]), &rest[end + 1..]));
    let (appends, text) = (rest.starts_with("+="), rest.strip_prefix('+').unwrap_or(rest).strip_prefix('='));
    if name.is_empty() || (text.is_none() && !rest.is_empty()) {
        return Err(Flow::Refused(shell.refuse_name(operand)));
    }
    let existing =
        shell.variables.get(name).filter(|found| !request.is_local || found.scope >= shell.variables.function_scope);
    let attributes = request.on | existing.map_or(0, |variable| variable.attributes);
    let content = match text {
        None => Content::Nothing,
        Some(ARRAY_MARK) => Content::Elements(shell.array_arguments.pop_front().unwrap_or_default()),
        Some(text)
            if attributes & (INDEXED | ASSOCIATIVE) != 0
                && subscript.is_none()
                && text.starts_with('(')
                && text.ends_with(')') =>
        {
            let (elements, _) =
                Parser::new(&text[1..], shell.line).elements().or_else(|error| shell.fail(error.message))?;
            Content::Elements(shell.expand_elements(&elements, attributes & ASSOCIATIVE != 0).await?)
        }
        Some(text) => Content::Text(text),
    };
    if let (true, Content::Text(target)) = (request.on & NAMEREF != 0, &content) {
        if split_reference(target).is_none() {
            return shell.refuse(format_args!("`{target}': invalid variable name for name reference"));
        } else if *target == name && request.is_local {
            // Without a local of its own, the name reaches the variable that was meant.
            shell.object(format_args!("warning: {name}: circular name reference"));
            return Ok(());
        } else if *target == name {
            return shell.refuse(format_args!("{name}: nameref variable self references not allowed"));
        }
    }
    let scope = match request.is_local {
        true => shell.variables.function_scope,
        false if request.letters.contains('g') => 0,
        false => u32::MAX,
    };
    let covering = shell.variables.uncover(name, scope);
    let declared =
        make_local(shell, request, name).and_then(|()| apply(shell, request, (name, subscript), content, appends));
    shell.variables.cover(name, covering);
    declared
}

fn make_local(shell: &mut Interpreter, request: &Request, name: &str) -> Ran<()> {
    let (scope, outer) = (shell.variables.function_scope, shell.variables.get(name));
    if !request.is_local || outer.is_some_and(|outer| outer.scope == scope) {
        return Ok(());
    }
    let local = match outer {
        Some(outer) if outer.is(READONLY) && outer.scope == 0 => {
            return shell.refuse(format_args!("{name}: readonly variable"));
        }
        Some(outer) if request.letters.contains('I') || shell.has(Flag::LOCALVAR_INHERIT) => {
            Variable::new(outer.value.clone(), outer.attributes & !NAMEREF, scope)
        }
        _ => Variable::new(Value::Unset, outer.map_or(0, |outer| outer.attributes & EXPORTED), scope),
    };
    shell.variables.push(name, local);
    Ok(())
}

fn apply(
    shell: &mut Interpreter,
    request: &Request,
    (name, subscript): (&str, Option<&str>),
    content: Content,
    appends: bool,
) -> Ran<()> {
    let (mut on, mut off) = (request.on, request.off);
    let target = if (on | off) & NAMEREF == 0 { shell.followed(name) } else { name.into() };
    let (name, subscript) =
        split_reference(&target).map_or((name, subscript), |(name, inner)| (name, subscript.or(inner)));
    let old = shell.variables.attributes(name);
    if old & READONLY != 0 && (off & READONLY != 0 || !matches!(content, Content::Nothing)) {
        let is_named = !matches!(shell.speaker, "export" | "readonly");
        return if is_named {
            shell.refuse(format_args!("{name}: readonly variable"))
        } else {
            shell.check_writable(name)
        };
    } else if on & ASSOCIATIVE != 0 && old & INDEXED != 0 {
        return shell.refuse(format_args!("{name}: cannot convert indexed to associative array"));
    } else if on & INDEXED != 0 && old & ASSOCIATIVE != 0 {
        return shell.refuse(format_args!("{name}: cannot convert associative to indexed array"));
    } else if off & old & (INDEXED | ASSOCIATIVE) != 0 {
        return shell.refuse(format_args!("{name}: cannot destroy array variables in this way"));
    } else if shell.variables.get(name).is_none()
        && (DYNAMIC.contains(&name) || (on == 0 && off == EXPORTED))
        && matches!(content, Content::Nothing)
    {
        return Ok(());
    }
    if (on | old) & ASSOCIATIVE != 0 {
        on &= !INDEXED;
    } else if subscript.is_some() {
        on |= INDEXED;
    }
    off |= if on & LOWER != 0 { UPPER } else { 0 } | if on & UPPER != 0 { LOWER } else { 0 };
    shell.variables.change(name, |variable| {
        variable.attributes = (variable.attributes | on & !READONLY) & !off;
        if variable.is(INDEXED | ASSOCIATIVE) && variable.value != Value::Unset {
            variable.value = Value::Array(std::mem::take(&mut variable.value).into_array(variable.is(ASSOCIATIVE)));
        }
    });
    match content {
        Content::Nothing => {}
        Content::Elements(elements) => shell.assign_array(name, elements, appends)?,
        Content::Text(text) => {
            let key = subscript.map(|subscript| shell.key_from_source(name, subscript)).transpose()?;
            shell.assign_directly(name, key, text.into(), appends)?;
        }
    }
    if on & READONLY != 0 {
        shell.variables.change(name, |variable| variable.attributes |= READONLY);
    }
    Ok(())
}

pub fn unset(shell: &mut Interpreter, args: &[String]) -> Ran {
    let (given, mut status) = (shell.options(args, "fvn")?, 0);
    for operand in given.operands {
        let is_function =
            !given.has('v') && shell.variables.get(operand).is_none() && shell.functions.contains_key(operand.as_str());
        if !given.has('f') && !is_function {
            let target = if given.has('n') { operand.into() } else { shell.followed(operand) };
            status |= match split_reference(&target) {
                Some((name, subscript)) => unset_variable(shell, name, subscript)?,
                None if given.has('v') => shell.refuse_name(operand),
                None => 0,
            };
        } else if shell.functions.get(operand.as_str()).is_some_and(|function| function.is_readonly) {
            status = shell.object(format_args!("{operand}: cannot unset: readonly function"));
        } else {
            Rc::make_mut(&mut shell.functions).remove(operand.as_str());
            shell.variables.environment = None;
        }
    }
    Ok(status)
}

fn unset_variable(shell: &mut Interpreter, name: &str, subscript: Option<&str>) -> Ran {
    let name = &*if subscript.is_some() { shell.followed(name) } else { name.into() };
    let Some(variable) = shell.variables.get(name) else { return Ok(0) };
    let (scope, is_array) = (variable.scope, variable.is(INDEXED | ASSOCIATIVE));
    if variable.is(READONLY) {
        return Ok(shell.object(format_args!("{name}: cannot unset: readonly variable")));
    }
    match subscript {
        Some("@" | "*") if variable.is(INDEXED) => return shell.assign_array(name, Vec::new(), false).map(|()| 0),
        Some(subscript) if is_array => {
            let key = shell.key_from_source(name, subscript)?;
            let Some(key) = shell.settled_key(name, &key) else {
                return Ok(shell.object(format_args!("[{subscript}]: bad array subscript")));
            };
            shell.variables.change(name, |variable| {
                if let Value::Array(array) = &mut variable.value {
                    Rc::make_mut(array).remove(&key);
                }
            });
        }
        Some(subscript) if shell.evaluate(subscript)? != 0 => {
            return Ok(shell.object(format_args!("{name}: not an array variable")));
        }
        // A function's own local stays local.
        _ if scope > 0 && scope == shell.variables.function_scope => {
            shell.variables.change(name, |variable| (variable.value, variable.attributes) = (Value::Unset, 0));
        }
        _ => drop(shell.variables.pop(name)),
    }
    Ok(0)
}
