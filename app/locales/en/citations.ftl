### What the check of citations found. No line may read as proof that a claim is true.

evidence-citations-quotation =
    { $count ->
        [one] 1 citation has its quotation in the source
       *[other] { $count } citations have their quotations in the source
    }
evidence-citations-figures =
    { $count ->
        [one] 1 citation has its figures and dates in a related passage
       *[other] { $count } citations have their figures and dates in related passages
    }
evidence-citations-derived =
    { $count ->
        [one] 1 citation has a figure that follows from cited ones
       *[other] { $count } citations have figures that follow from cited ones
    }
evidence-citations-wording =
    { $count ->
        [one] 1 citation has a passage in much the same words
       *[other] { $count } citations have passages in much the same words
    }
evidence-citations-judged =
    { $count ->
        [one] 1 citation has a passage that a second model found to support it
       *[other] { $count } citations have passages that a second model found to support them
    }
evidence-citations-confirmed =
    { $count ->
        [one] You confirmed 1 citation
       *[other] You confirmed { $count } citations
    }
evidence-citation-unverified = [{ $number }] is unverified: { $claim }
evidence-citation-unverified-in = [{ $number }] in { $path } is unverified: { $claim }
citation-gone = That citation is no longer in this conversation.
