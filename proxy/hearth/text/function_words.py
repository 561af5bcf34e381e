"""Words that say nothing about a subject, by ISO 639 code.

The lists are short on purpose: the long ones of libraries drop "ai", "computer" and "research".
"""

FUNCTION_WORDS_BY_LANGUAGE = {
    "en": """
        a about after all also am an and any are as at be because been before being between both but
        by can could did do does each for from had has have he her here him his how i if in into is
        it its just me more most my no nor not of off on once only or other our out over own s same
        she should so some such t than that the their them then there these they this those through
        to too under until up us very was we were what when where which while who whom why will with
        would you your
    """,
    "de": """
        aber als am an auch auf aus bei bin bis das dass dem den der des die du durch ein eine einem
        einen einer eines er es für hat haben ich ihr ihre im in ist kann man mein meine mit nach
        nicht noch nur oder sein sich sie sind so über um und uns vom von vor war was wenn wer
        werden wie wir wird wo zu zum zur
    """,
    "fr": """
        à au aux avec c ce ces cette comme comment d dans de des du elle en est et il ils j je l la
        le les leur mais mes mon n ne nous on ou par pas plus pour qu que quel quelle qui sa se ses
        son sont sur un une vos votre vous y
    """,
    "es": """
        a al como con cual de del el ella en entre es esta este hay la las le lo los más me mi no o
        para pero por que se si sin sobre son su sus tu un una y ya
    """,
    "pt": """
        a ao aos as com como da das de do dos e ela ele em entre esta este eu foi mais mas meu na
        nas não no nos o os ou para pela pelo por que se sem seu sua são um uma você
    """,
    "it": """
        a ai al alla alle che chi ci come con da dal dalla degli dei del dell della delle di e ed
        gli ha i il in l la le lo ma mi nei nel nella non o per più questo se si sono su sul sulla
        tra un una uno
    """,
    "nl": """
        aan als bij dat de deze die dit door een en er haar heeft het hij hoe ik in is je kan maar
        met mijn naar niet of om ook op over te tot u uit van voor was wat we wordt ze zijn
    """,
    "sv": """
        att av de den det du där efter eller en ett från för han har hon hur i inte jag kan man med
        men om och på sig som så till vad var vi är
    """,
    "da": """
        af at de den der det du efter eller en er et for fra han har hun hvad hvordan i ikke jeg kan
        med men og om på sig som så til var vi
    """,
    "no": """
        at av de den det du eller en er et etter for fra han har hun hva hvordan i ikke jeg kan med
        men og om på seg som så til var vi å
    """,
    "pl": """
        a aby ale co czy dla do i jak jest już który która które lub na nad nie o od oraz po pod
        przez przy się są tak te ten to w we z za ze że
    """,
    "tr": """
        ama bir bu çok da daha de en gibi hem her için ile ise kadar ki mi mı mu nasıl ne nedir o
        olan olarak şu ve veya ya
    """,
    "ru": """
        а без бы был была были в во вы да для до его ее если же за и из или их к как ли мы на над не
        но о об он она они от по под при с со так то у что это я
    """,
}
