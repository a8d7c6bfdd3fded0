import django.db.models.deletion
import django.db.models.lookups
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('modeling', '0001_initial'),
        ('sources', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Gathering',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('inputs', models.CharField(help_text='A hash.', max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name='IssuedRanking',
            fields=[
                ('run', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, primary_key=True, related_name='+', serialize=False, to='modeling.run')),
                ('risks', models.BinaryField(help_text='venue_id and risk in rank order, as Parquet.')),
            ],
        ),
        migrations.CreateModel(
            name='Notice',
            fields=[
                ('inspector', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now, help_text='The next try.')),
            ],
        ),
        migrations.CreateModel(
            name='Pair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('flagged_demerits', models.FloatField(null=True)),
                ('control_demerits', models.FloatField(null=True)),
                ('flagged_grade', models.TextField(blank=True)),
                ('control_grade', models.TextField(blank=True)),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Venue',
            fields=[
                ('retired', models.BooleanField(default=False, help_text='Its import was undone, but staff work refers to it.')),
                ('venue_id', models.TextField(help_text='The permit or licence number.', primary_key=True, serialize=False)),
                ('name', models.TextField(blank=True)),
                ('address', models.TextField(blank=True)),
                ('city', models.TextField(blank=True, db_index=True)),
                ('postal_code', models.TextField(blank=True)),
                ('latitude', models.FloatField(null=True)),
                ('longitude', models.FloatField(null=True)),
                ('cuisine', models.TextField(blank=True, db_index=True)),
                ('permit_type', models.TextField(blank=True)),
                ('risk_category', models.TextField(blank=True)),
                ('seats', models.FloatField(null=True)),
                ('status', models.CharField(blank=True, choices=[('active', 'Active'), ('closed', 'Closed')], help_text='As imported.', max_length=10)),
                ('closed_on', models.DateField(help_text='When staff found it closed. Loading a file never reopens it.', null=True)),
                ('left_on', models.DateField(help_text='When it last dropped out of the ranking.', null=True)),
                ('described_on', models.DateField(help_text="The date of the city's export that its details come from.", null=True)),
                ('edits', models.JSONField(help_text='Details that staff set, which outlast imports.', null=True)),
                ('batch', models.ForeignKey(help_text='The import that added it; none if staff did.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.import')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SickPost',
            fields=[
                ('key', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('author', models.CharField(blank=True, db_index=True, max_length=32)),
                ('posted_on', models.DateField()),
                ('text', models.TextField(blank=True)),
                ('is_review', models.BooleanField(help_text='It names its venue.')),
                ('loaded_on', models.DateField(help_text='The first day on which a post that it rests on came.')),
                ('wrong', models.BooleanField(default=False, help_text='Staff found that it is no illness.')),
            ],
        ),
        migrations.CreateModel(
            name='Dispatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('dispatched_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('kind', models.CharField(choices=[('routine', 'Routine'), ('complaint', 'Complaint'), ('reinspection', 'Re-inspection'), ('other', 'Other')], default='routine', max_length=12)),
                ('not_before', models.DateField(null=True)),
                ('due_on', models.DateField()),
                ('due_time', models.TimeField(help_text='None for the end of the day.', null=True)),
                ('instructions', models.TextField(blank=True)),
                ('position', models.PositiveIntegerField(help_text="The venue's rank at the time.", null=True)),
                ('risk', models.FloatField(null=True)),
                ('status', models.CharField(choices=[('open', 'To visit'), ('inspected', 'Inspected'), ('closed', 'Out of business'), ('no_entry', 'No entry'), ('cancelled', 'Cancelled')], default='open', max_length=10)),
                ('ended_at', models.DateTimeField(db_index=True, null=True)),
                ('notes', models.TextField(blank=True, help_text="The inspector's, or why it was cancelled.")),
                ('closed_its_venue', models.BooleanField(default=False, help_text='Nobody has closed or reopened the venue since this result did.')),
                ('dispatched_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('ended_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('inspector', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='visits', to=settings.AUTH_USER_MODEL)),
                ('sequel_to', models.ForeignKey(help_text='The visit whose result ordered it, unless a supervisor has changed it since.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='inspections.dispatch')),
            ],
            options={
                'verbose_name_plural': 'dispatches',
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Complaint',
            fields=[
                ('retired', models.BooleanField(default=False, help_text='Its import was undone, but staff work refers to it.')),
                ('complaint_id', models.TextField(primary_key=True, serialize=False)),
                ('received_on', models.DateField(db_index=True)),
                ('received_second', models.PositiveIntegerField(help_text='Of that day.')),
                ('descriptor', models.TextField(blank=True)),
                ('address', models.TextField(blank=True)),
                ('latitude', models.FloatField(null=True)),
                ('longitude', models.FloatField(null=True)),
                ('venue_id', models.TextField(blank=True, help_text='As it was given.')),
                ('venue_name', models.TextField(blank=True, help_text='As it was given.')),
                ('people_ill', models.PositiveIntegerField(null=True)),
                ('text', models.TextField(blank=True)),
                ('onset_at', models.DateTimeField(null=True)),
                ('contact', models.TextField(blank=True)),
                ('erased', models.BooleanField(default=False, help_text='Its text and contact are gone for good.')),
                ('due_on', models.DateField(help_text='None if it came as history.', null=True)),
                ('outcome', models.CharField(blank=True, choices=[('confirmed', 'Inspected: a problem was found'), ('nothing_found', 'Inspected: nothing was found'), ('no_action', 'Noted, with no visit'), ('referred', 'Referred to another authority'), ('wrong', 'Wrong: not an illness from food, or a duplicate')], max_length=15)),
                ('handled_at', models.DateTimeField(help_text='When staff last changed it.', null=True)),
                ('batch', models.ForeignKey(help_text='The import that added it; none if staff did.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.import')),
                ('owner', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('settled_by', models.ForeignKey(help_text='The visit whose result gave it its outcome; none if staff chose that.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='inspections.dispatch')),
                ('eaten_at', models.ManyToManyField(help_text='Takes the place of any other match.', related_name='+', to='inspections.venue')),
            ],
        ),
        migrations.CreateModel(
            name='District',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200, unique=True)),
                ('postal_codes', models.JSONField(blank=True, default=list)),
                ('boundary_set', models.TextField(blank=True)),
                ('inspectors', models.ManyToManyField(blank=True, related_name='districts', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Inspection',
            fields=[
                ('retired', models.BooleanField(default=False, help_text='Its import was undone, but staff work refers to it.')),
                ('inspection_id', models.TextField(primary_key=True, serialize=False)),
                ('date', models.DateField()),
                ('kind', models.CharField(blank=True, choices=[('routine', 'Routine'), ('complaint', 'Complaint'), ('reinspection', 'Re-inspection'), ('other', 'Other')], max_length=12)),
                ('score', models.FloatField(null=True)),
                ('grade', models.TextField(blank=True)),
                ('critical_violations', models.PositiveSmallIntegerField(null=True)),
                ('major_violations', models.PositiveSmallIntegerField(null=True)),
                ('other_violations', models.PositiveSmallIntegerField(null=True)),
                ('failed', models.BooleanField(null=True)),
                ('batch', models.ForeignKey(help_text='The import that added it; none if staff did.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.import')),
                ('venue', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='inspections', to='inspections.venue')),
            ],
        ),
        migrations.AddField(
            model_name='dispatch',
            name='inspection',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, to='inspections.inspection'),
        ),
        migrations.AddField(
            model_name='dispatch',
            name='official',
            field=models.ForeignKey(db_constraint=False, help_text="The city's record of this visit, which takes the place of our own.", null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='inspections.inspection'),
        ),
        migrations.CreateModel(
            name='Listing',
            fields=[
                ('retired', models.BooleanField(default=False, help_text='Its import was undone, but staff work refers to it.')),
                ('listing_id', models.TextField(primary_key=True, serialize=False)),
                ('name', models.TextField(blank=True)),
                ('amenity', models.TextField(blank=True)),
                ('cuisine', models.TextField(blank=True)),
                ('address', models.TextField(blank=True)),
                ('postal_code', models.TextField(blank=True)),
                ('latitude', models.FloatField(null=True)),
                ('longitude', models.FloatField(null=True)),
                ('unmatched', models.BooleanField(default=False, help_text='No permit was found for it.')),
                ('settled', models.BooleanField(default=False, help_text='Staff have looked into it.')),
                ('batch', models.ForeignKey(help_text='The import that added it; none if staff did.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='sources.import')),
            ],
            options={
                'verbose_name': 'listed place',
            },
        ),
        migrations.AddField(
            model_name='dispatch',
            name='pair',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='visits', to='inspections.pair'),
        ),
        migrations.CreateModel(
            name='Policy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('grading', models.JSONField(help_text='A Scheme; none if inspectors judge.', null=True)),
                ('usual_days', models.PositiveSmallIntegerField(default=365, verbose_name='days between routine visits')),
                ('days_by_category', models.JSONField(default=dict)),
                ('reinspect_days', models.PositiveSmallIntegerField(default=14, help_text='If there is no scheme.')),
                ('complaint_days', models.PositiveSmallIntegerField(default=3, verbose_name='days to deal with a complaint')),
                ('complaint_owner', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='pair',
            name='control',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='inspections.venue'),
        ),
        migrations.AddField(
            model_name='pair',
            name='flagged',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='inspections.venue'),
        ),
        migrations.AddField(
            model_name='dispatch',
            name='venue',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='dispatches', to='inspections.venue'),
        ),
        migrations.CreateModel(
            name='Credit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField(db_index=True)),
                ('share', models.FloatField()),
                ('sure', models.BooleanField(default=False, help_text='The match needs no review.')),
                ('expected', models.FloatField(default=0, help_text='Sick patrons at any venue as busy.')),
                ('complaint', models.ForeignKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='credits', to='inspections.complaint')),
                ('venue', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='credits', to='inspections.venue')),
                ('post', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='credits', to='inspections.sickpost')),
            ],
        ),
        migrations.CreateModel(
            name='Trial',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('stopped_at', models.DateTimeField(null=True)),
                ('top_percent', models.PositiveSmallIntegerField(help_text='This much of the list is flagged.')),
                ('worth_finding', models.FloatField(help_text='The difference in demerits that it is sized for.')),
                ('grading', models.JSONField(help_text='The scheme, as it stood at the start.')),
                ('inspectors', models.ManyToManyField(related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.AddField(
            model_name='pair',
            name='trial',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='pairs', to='inspections.trial'),
        ),
        migrations.CreateModel(
            name='Absence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first_day', models.DateField()),
                ('last_day', models.DateField()),
                ('inspector', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='absences', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['first_day'],
                'constraints': [models.CheckConstraint(condition=models.Q(('first_day__lte', models.F('last_day'))), name='absence_in_order', violation_error_message="The last day can't come before the first.")],
            },
        ),
        migrations.CreateModel(
            name='Rank',
            fields=[
                ('venue', models.OneToOneField(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, primary_key=True, related_name='rank', serialize=False, to='inspections.venue')),
                ('position', models.PositiveIntegerField()),
                ('risk', models.FloatField(help_text='The chance that it would fail a routine inspection now.')),
                ('reasons', models.TextField(help_text='A sentence on each line, the strongest first.')),
                ('last_inspected', models.DateField(null=True)),
                ('required_by', models.DateField(db_index=True, help_text='Its next routine visit; none if its first.', null=True)),
                ('district', models.TextField(blank=True)),
                ('city', models.TextField(blank=True)),
                ('cuisine', models.TextField(blank=True)),
                ('stop', models.TextField(db_index=True)),
                ('area_latitude', models.FloatField(help_text='Of the middle of its postal code.', null=True)),
                ('area_longitude', models.FloatField(null=True)),
                ('last_failed', models.BooleanField(help_text='At its last routine inspection.', null=True)),
                ('search_text', models.TextField(help_text='Its name, address and id, without case or accents.')),
            ],
            options={
                'ordering': ['position'],
                'indexes': [models.Index(fields=['position', 'required_by', 'search_text'], name='inspections_positio_448788_idx'), models.Index(fields=['district', 'position', 'last_failed'], name='inspections_distric_ca2119_idx'), models.Index(fields=['city', 'position', 'last_failed'], name='inspections_city_55a5f7_idx'), models.Index(fields=['cuisine', 'position', 'last_failed'], name='inspections_cuisine_9c8a2a_idx')],
            },
        ),
        migrations.AddIndex(
            model_name='inspection',
            index=models.Index(fields=['-date', 'inspection_id', 'batch', 'retired', 'failed'], name='inspections_date_862e37_idx'),
        ),
        migrations.AddConstraint(
            model_name='dispatch',
            constraint=models.UniqueConstraint(condition=models.Q(('status', 'open')), fields=('venue',), name='one_open_dispatch'),
        ),
        migrations.AddConstraint(
            model_name='dispatch',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('ended_at', None), ('status', 'open')), models.Q(models.Q(('status', 'open'), _negated=True), ('ended_at__isnull', False)), _connector='OR'), name='ended_unless_open'),
        ),
        migrations.AddIndex(
            model_name='complaint',
            index=models.Index(fields=['outcome', 'due_on'], name='inspections_outcome_9b7539_idx'),
        ),
        migrations.AddConstraint(
            model_name='credit',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('complaint__isnull', False), ('post', None)), models.Q(('complaint', None), ('post__isnull', False)), _connector='OR'), name='credit_for_one_report'),
        ),
        migrations.AddConstraint(
            model_name='trial',
            constraint=models.UniqueConstraint(django.db.models.lookups.IsNull(models.F('stopped_at'), True), condition=models.Q(('stopped_at', None)), name='one_trial'),
        ),
    ]
