//! What is known about Excel's functions, beside what the engine knows.

use ironcalc_base::expressions::parser::Node;

/// A list of names with a space between each two.
pub struct Names(&'static str);

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.0.split(' ').any(|known| known == name)
    }
}

/// Those that the tests compare with LibreOffice or with Excel's documented results.
pub const COMPARED: Names = Names(
    "IF IFERROR IFNA IFS SWITCH CHOOSE AND OR NOT XOR TRUE FALSE NA N LET SINGLE ANCHORARRAY SUM SUMIF SUMIFS \
     SUMPRODUCT SUBTOTAL PRODUCT COUNT COUNTA COUNTBLANK COUNTIF COUNTIFS AVERAGE AVERAGEIF AVERAGEIFS MIN MAX MINIFS \
     MAXIFS MEDIAN LARGE SMALL RANK RANK.EQ PERCENTILE QUARTILE STDEV STDEV.S STDEV.P VAR VAR.P CORREL SLOPE INTERCEPT \
     FORECAST ROUND ROUNDUP ROUNDDOWN TRUNC INT MOD MROUND CEILING CEILING.MATH FLOOR QUOTIENT ABS SIGN SQRT POWER EXP \
     LN LOG10 PI VLOOKUP HLOOKUP XLOOKUP LOOKUP MATCH XMATCH INDEX OFFSET INDIRECT ROW ROWS COLUMN COLUMNS FILTER SORT \
     UNIQUE SEQUENCE ISNUMBER ISTEXT ISBLANK ISERROR ISERR ISNA ISEVEN ISODD LEFT RIGHT MID LEN TRIM PROPER UPPER \
     LOWER SUBSTITUTE REPLACE FIND SEARCH REPT EXACT CONCATENATE CONCAT TEXTJOIN VALUE CHAR CODE CLEAN TEXT DATE YEAR \
     MONTH DAY WEEKDAY WEEKNUM ISOWEEKNUM EDATE EOMONTH DATEDIF DAYS DAYS360 YEARFRAC NETWORKDAYS WORKDAY DATEVALUE \
     TIME TIMEVALUE HOUR MINUTE SECOND NOW TODAY RAND RANDBETWEEN PMT PV FV NPV IRR RATE NPER IPMT PPMT XNPV SLN",
);

pub const MAKES_ARRAYS: Names = Names(
    "ANCHORARRAY BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER FREQUENCY GROWTH HSTACK LINEST LOGEST MAKEARRAY \
     MAP MINVERSE MMULT MUNIT RANDARRAY SCAN SEQUENCE SORT SORTBY TAKE TEXTSPLIT TOCOL TOROW TRANSPOSE TREND UNIQUE \
     VSTACK WRAPCOLS WRAPROWS",
);

pub const GIVES_TEXT: Names =
    Names("LEFT RIGHT MID TRIM PROPER UPPER LOWER SUBSTITUTE REPLACE REPT CONCATENATE CONCAT TEXTJOIN CHAR CLEAN TEXT");

/// Excel counts `"2"` and `TRUE` when they are arguments of these, and the engine does not.
pub const SKIPS_LITERALS: Names = Names("AND OR XOR STDEV STDEV.S STDEV.P VAR VAR.P MEDIAN");

/// One letter for each argument, of which the last two repeat: `r` takes a range or an array whole; the others take
/// one value, which for `t` is made text and for `n` a number. `c` is a criterion, and `v` anything.
pub fn parameters(function: &str) -> Option<&'static str> {
    Some(match function {
        "LEFT" | "RIGHT" | "MID" | "REPT" => "tnn",
        "LEN" | "TRIM" | "PROPER" | "UPPER" | "LOWER" | "CLEAN" | "CODE" | "EXACT" | "CONCATENATE" => "tt",
        "FIND" | "SEARCH" => "ttn",
        "SUBSTITUTE" => "tttn",
        "REPLACE" => "tnnt",
        "COUNTIF" | "COUNTIFS" | "SUMIF" | "AVERAGEIF" => "rc",
        "SUMIFS" | "AVERAGEIFS" | "MINIFS" | "MAXIFS" => "rrc",
        "VLOOKUP" | "HLOOKUP" | "MATCH" | "XMATCH" | "RANK" | "RANK.EQ" => "vrvv",
        "XLOOKUP" => "vrrrvv",
        "LOOKUP" => "vrr",
        "LARGE" | "SMALL" | "PERCENTILE" | "QUARTILE" => "rv",
        "NETWORKDAYS" | "WORKDAY" => "vvr",
        "ISNUMBER" | "ISTEXT" | "ISBLANK" | "ISERROR" | "ISERR" | "ISNA" | "ISEVEN" | "ISODD" | "NOT" | "IFERROR"
        | "IFNA" | "IFS" | "SWITCH" | "ROUND" | "ROUNDUP" | "ROUNDDOWN" | "TRUNC" | "INT" | "MOD" | "MROUND"
        | "CEILING" | "FLOOR" | "QUOTIENT" | "POWER" | "VALUE" | "CHAR" | "TEXT" | "DATE" | "YEAR" | "MONTH"
        | "DAY" | "WEEKDAY" | "WEEKNUM" | "ISOWEEKNUM" | "DATEDIF" | "DAYS" | "DATEVALUE" | "EDATE" | "EOMONTH"
        | "HOUR" | "MINUTE" | "SECOND" => "vv",
        _ => return None,
    })
}

pub fn parameter(parameters: &str, index: usize) -> u8 {
    let repeated = parameters.len() - 2;
    parameters.as_bytes()[if index < repeated { index } else { repeated + (index - repeated) % 2 }]
}

/// The name of the function that `node` calls, as a person types it.
pub fn called(node: &Node) -> Option<String> {
    let Node::FunctionKind { kind, .. } = node else { return None };
    Some(kind.to_xlsx_string().trim_start_matches("_xlfn.").trim_start_matches("_xlws.").into())
}

/// As a file spells it. Excel shows `#NAME?` for a prefix too many or too few, and the engine has some of them wrong.
pub fn with_prefix(name: &str) -> Option<String> {
    const NEWER: Names = Names(
        "AGGREGATE ANCHORARRAY DAYS FILTERXML FORECAST.LINEAR GAMMA.DIST GAUSS GROUPBY IMAGE IMSECH LAMBDA PERCENTOF \
         PIVOTBY SINGLE STOCKHISTORY WEBSERVICE",
    );
    const OLDER: Names = Names("CEILING ECMA.CEILING GAMMALN ISO.CEILING");
    NEWER.has(name).then(|| format!("_xlfn.{name}")).or_else(|| OLDER.has(name).then(|| name.into()))
}

#[cfg(test)]
mod tests {
    use crate::formula::tokens;

    #[test]
    fn every_function_that_counts_as_compared_has_a_case() {
        let cases = include_str!("../../tests/workbooks/formulas.txt").lines().filter_map(|line| line.split_once('\t'));
        let called: Vec<_> =
            cases.flat_map(|(formula, _)| tokens(formula)).filter_map(|token| token.function()).collect();
        // These two are how a file spells the operators @ and #.
        let names = super::COMPARED.0.split(' ').filter(|name| !["SINGLE", "ANCHORARRAY"].contains(name));
        assert_eq!(names.filter(|name| !called.iter().any(|it| it == name)).collect::<Vec<_>>(), [""; 0]);
    }
}
