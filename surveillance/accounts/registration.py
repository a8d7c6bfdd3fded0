from surveillance.accounts.roles import Right
from surveillance.today.navigation import Section, sections

sections.register(Section("people", "People", Right.MANAGE_PEOPLE, order=90))
